"""Questions about your chats, answered by DuckDB from a Parquet export.

pip install 'turnlog[parquet]' duckdb
turnlog export --output turns.parquet
python examples/duckdb/report.py turns.parquet
"""

import sys

import duckdb

QUERIES = {
    "Busiest owners": """
        SELECT owner_id, count(DISTINCT session_id) AS sessions, count(*) AS turns
        FROM turns WHERE owner_id IS NOT NULL
        GROUP BY ALL ORDER BY turns DESC, owner_id LIMIT 10
    """,
    "Turns by month": """
        SELECT strftime(created_at AT TIME ZONE 'UTC', '%Y-%m') AS month, count(*) AS turns
        FROM turns GROUP BY ALL ORDER BY month
    """,
    "Seconds to reply": """
        SELECT median(epoch(created_at) - epoch(asked_at)) AS median, count(*) AS replies
        FROM (
            SELECT role, created_at, lag(role) OVER session AS role_before, lag(created_at) OVER session AS asked_at
            FROM turns WINDOW session AS (PARTITION BY session_id ORDER BY seq)
        )
        WHERE role = 'assistant' AND role_before = 'user'
    """,
    "Tools called": """
        SELECT tool, count(*) AS calls
        FROM (SELECT unnest(json_extract_string(tool_calls, '$[*].name')) AS tool FROM turns)
        GROUP BY ALL ORDER BY calls DESC, tool
    """,
}


def answers(path: str) -> dict[str, duckdb.DuckDBPyRelation]:
    database = duckdb.connect()
    database.read_parquet(path).create_view("turns")
    return {title: database.sql(query) for title, query in QUERIES.items()}


if __name__ == "__main__":
    for title, answer in answers(sys.argv[1]).items():
        print(title, answer, sep="\n")
