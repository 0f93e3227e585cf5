"""What import-linter cannot see of the rules in docs/architecture.md."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
PROJECTION_SQL = re.compile(r"\b(?:FROM|INTO|JOIN|TABLE|UPDATE) turnlog\.\w")


def test_all_projection_sql_is_in_projections():
    files = {
        file.resolve().relative_to(ROOT.resolve())
        for folder in ("src", "producers", "processors", "projections")
        for pattern in ("*.py", "*.sql")
        for file in (ROOT / folder).rglob(pattern)
    }
    assert {file.parts[0] for file in files if PROJECTION_SQL.search((ROOT / file).read_text())} == {"projections"}
