import json
import os
import subprocess
import sys

import pytest

from turnlog.service import registry
from turnlog.wire.sessions import SessionOperations

# Every way in which Python, or a library, writes down what it was handed.
CARELESS = """
import asyncio, logging, sys, threading, warnings
from turnlog.cli.logs import configure_logging
from turnlog.errors import Unavailable

configure_logging(verbose=True)
said = sys.argv[1]
ours, theirs = logging.getLogger("turnlog.part"), logging.getLogger("library")

def fail(text):
    try:
        {}[text]
    except KeyError as error:
        error.add_note(text)
        raise ExceptionGroup(text, [ValueError(text), Unavailable("Postgres is away.")]) from error

async def forget_a_task():
    async def task():
        fail(said)
    asyncio.create_task(task())
    asyncio.get_running_loop().call_soon(fail, said)
    await asyncio.sleep(0)
    await asyncio.sleep(0)

class Dying:
    def __del__(self):
        fail(said)

ours.info("Folding %d partitions.", 4, extra={"operation": "append"})
ours.info("Two slots: %s %s", said)
theirs.warning("Could not parse %r", said)
theirs.warning(f"Could not parse {said}")
theirs.warning(ValueError(said))
warnings.warn(said)
asyncio.run(forget_a_task())
Dying()
thread = threading.Thread(target=fail, args=[said])
thread.start()
thread.join()
fail(said)
"""


def log_of(tmp_path, **environment):
    (tmp_path / "careless.py").write_text(CARELESS)
    command = [sys.executable, tmp_path / "careless.py", "my-secret"]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | environment).stderr


def test_a_log_is_json_lines_that_quote_nothing(tmp_path):
    log = log_of(tmp_path)
    assert "my-secret" not in log
    lines = [json.loads(line) for line in log.splitlines()]
    assert lines[0] | {"time": ""} == {
        "time": "",
        "level": "info",
        "logger": "turnlog.part",
        "message": "Folding 4 partitions.",
        "operation": "append",
    }
    assert lines[1]["message"] == "Could not parse %r"
    crashes = [line["errors"] for line in lines if "errors" in line]
    assert len(crashes) == 5
    for errors in crashes:
        assert [error["type"] for error in errors] == ["ExceptionGroup", "KeyError", "ValueError", "Unavailable"]
        assert errors[0]["frames"][-1].endswith("in fail")
        assert errors[-1]["message"] == "Postgres is away."


def test_format_and_level_can_be_chosen(tmp_path):
    log = log_of(tmp_path, TURNLOG_LOG_FORMAT="text", TURNLOG_LOG_LEVEL="error")
    assert "my-secret" not in log
    assert "Could not parse" not in log
    assert "critical turnlog.cli.logs: An error was not handled.\n  ExceptionGroup\n" in log
    assert "TURNLOG_LOG_LEVEL must be one of" in log_of(tmp_path, TURNLOG_LOG_LEVEL="loud")


@pytest.mark.parametrize("log_kind", ["postgres"])
async def test_a_fault_in_a_handler_is_logged_and_not_sent(http, monkeypatch, caplog):
    async def broken(pipeline, store, request):
        raise ValueError("my-secret")

    handlers, operation = registry.handlers(), SessionOperations.get_session
    monkeypatch.setitem(handlers, operation, handlers[operation]._replace(run=broken))
    reply = await http.get("/sessions/s")
    assert (reply.status_code, reply.json()["type"]) == (500, "/errors/unexpected-error")
    assert "my-secret" not in reply.text
    assert [(record.operation, record.exc_info[0]) for record in caplog.records] == [("get_session", ValueError)]
