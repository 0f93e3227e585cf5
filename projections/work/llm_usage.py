"""Running totals of language model use, shared by all instances."""

from turnlog.database import Sql

_ADD = """
INSERT INTO turnlog_ops.llm_usage AS total VALUES ($1, $2, $3, $4, $5)
ON CONFLICT (model) DO UPDATE SET calls = total.calls + $2, prompt_tokens = total.prompt_tokens + $3,
    completion_tokens = total.completion_tokens + $4, unsupported_facts = total.unsupported_facts + $5
"""

_COUNTS = ("calls", "promptTokens", "completionTokens", "unsupportedFacts")


async def add_call(sql: Sql, model: str, prompt_tokens: int, completion_tokens: int) -> None:
    await sql.execute(_ADD, model, 1, prompt_tokens, completion_tokens, 0)


async def add_unsupported_facts(sql: Sql, model: str, count: int) -> None:
    await sql.execute(_ADD, model, 0, 0, 0, count)


async def read_usage(sql: Sql) -> dict[str, dict[str, int]]:
    rows = await sql.fetch("SELECT * FROM turnlog_ops.llm_usage ORDER BY model")
    return {model: dict(zip(_COUNTS, map(int, counts), strict=True)) for model, *counts in rows}
