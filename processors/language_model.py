"""The process's language model, as background jobs use it."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from turnlog.models.llm import LanguageModel, ModelFailed
from turnlog.models.llm_replies import Usage
from turnlog.processors.background import WorkFailed
from turnlog.projections.work import llm_usage
from turnlog.resources import Resources

LOCAL = "local"


def language_model(resources: Resources) -> LanguageModel | None:
    """For `pipeline.part`, so that all jobs share one set of limits. None if no model is configured."""

    async def record(usage: Usage) -> None:
        name = resources.settings.llm_model or ""
        await llm_usage.add_call(resources.db, name, usage.prompt_tokens or 0, usage.completion_tokens or 0)

    if model := LanguageModel.configured(resources.settings, record):
        resources.exits.push_async_callback(model.close)
    return model


@contextmanager
def failing_visibly() -> Iterator[None]:
    """Has the job runner count a model's failure against the work, and show its cause."""
    try:
        yield
    except ModelFailed as failure:
        raise WorkFailed(str(failure)) from None


async def report_usage(resources: Resources) -> dict[str, Any]:
    return {"llm": {"model": resources.settings.llm_model, "usage": await llm_usage.read_usage(resources.db)}}
