import subprocess
import sys

TYPED = """
from typing import assert_type

from turnlog import AsyncClient, Client
from turnlog.wire.context import Context
from turnlog.wire.sessions import Appended
from turnlog.wire.turns import Turn

with Client() as client:
    assert_type(client.append("s", [Turn("user", "hi")], owner_id="ada"), Appended)
    assert_type(client.store("other").context("s", recall=True), Context)
    assert_type(client.delete_last("s", 1), None)
    client.context("s", ownerId="ada")  # type: ignore[call-arg]
    client.delete_last("s", "1")  # type: ignore[arg-type]


async def main() -> None:
    async with AsyncClient() as client:
        assert_type(await client.append("s", [Turn("user", "hi")]), Appended)
        assert_type(await client.store("other").context("s"), Context)
        await client.context("s", format="xml")  # type: ignore[arg-type]
        client.context("s")  # type: ignore[unused-coroutine]
"""


def test_a_type_checker_knows_both_clients(tmp_path):
    """Under --strict, an `ignore` that hides no error is an error."""
    (tmp_path / "user.py").write_text(TYPED)
    result = subprocess.run(
        [sys.executable, "-m", "mypy", "--strict", "--follow-imports=silent", "user.py"],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stdout


def test_a_client_loads_nothing_of_the_server():
    program = "import sys; from turnlog import AsyncClient, Client, Turn; Client(api_key='k'); print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", program], text=True).split())
    assert "turnlog.client" in loaded
    server = {"faust", "onnxruntime", "asyncpg", "aiokafka", "numpy", "uvicorn", "starlette", "openai"}
    assert not loaded & (server | {f"turnlog.{part}" for part in ("api", "service", "processors", "projections")})
