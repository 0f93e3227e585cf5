"""Everywhere that text could stay behind. Each function returns the text of its places, by name."""

import functools
import gc
import io
import sys
from collections import deque
from contextlib import suppress

import msgspec

from turnlog.processors.moving.backup import write_backup
from turnlog.processors.moving.live import LiveSource
from turnlog.service.exporting import export_turns


def holding(places, marker):
    return {name for name, text in places.items() if marker in text.lower()}


def assert_nowhere(places, markers):
    left = {marker: found for marker in markers if (found := holding(places, marker))}
    assert not left, left


async def tables(deployment):
    """Of every schema, a rebuild's too. Postgres unpacks what it has compressed when it makes a row into text."""
    listed = "SELECT schemaname || '.' || tablename FROM pg_tables WHERE schemaname LIKE $1"
    names = [name for (name,) in await deployment.sql(listed, f"{deployment.name}%")]
    query = " UNION ALL ".join(f"SELECT '{name}', string_agg(row::text, ' ') FROM {name} AS row" for name in names)
    return {name.removeprefix(deployment.name): text or "" for name, text in await deployment.sql(query)}


def segments(kafka, topic):
    """Every file of the topic, those that are being cleaned or deleted too. Turnlog does not compress its batches."""
    while True:
        with suppress(FileNotFoundError):  # the cleaner has renamed one meanwhile
            files = sorted(kafka.data.glob(f"log/{topic}*/*"))
            logs = [file for file in files if "index" not in file.name]  # an index holds numbers, and is 10 MB
            found = {str(file.relative_to(kafka.data)): file.read_bytes().decode("latin-1") for file in logs}
            if files == sorted(kafka.data.glob(f"log/{topic}*/*")):
                return found


async def outputs(turnlog):
    export, backup = io.BytesIO(), io.BytesIO()
    await export_turns(turnlog, export)
    await write_backup(LiveSource(turnlog.pipeline), backup, lambda step, done: None)
    tail = msgspec.json.encode([change async for change in turnlog.tail()])
    return {"export": export.getvalue().decode(), "backup": backup.getvalue().decode(), "tail": tail.decode()}


async def answers(http, case, view):
    """What a server says to each read that could show something of the case."""
    owner, session, query = {"ownerId": case.owner}, f"/sessions/{case.session}", f"Allergic to {case.said}?"
    recalling = {**owner, "recall": True, "query": query, "summaryViewId": view}
    requests = {
        "session": ("GET", session, {"includeSummarisedEvents": True}),
        "sessions": ("GET", "/sessions", {"includeAll": True}),
        "owners": ("GET", "/owners", {}),
        "namespaces": ("GET", "/namespaces", {}),
        "context": ("POST", f"{session}/context", {}),
        "past context": ("POST", f"{session}/context", {"asOf": "2999-01-01T00:00:00Z"}),
        "new context": ("POST", "/sessions/new/context", recalling),
        "recall": ("POST", "/recall", {**owner, "query": f"{query} The code word is {case.aside}."}),
        "search": ("POST", "/memories/search", {"query": query, "filter": {"ownerId": {"eq": case.owner}}}),
        "memories": ("POST", "/memories/search", {"includeSuperseded": True, "limit": 100}),
        "briefing": ("GET", f"/summary-views/{view}/result", owner),
        "failures": ("GET", "/failures", {}),
    }
    found = {}
    for name, (method, path, fields) in requests.items():
        reply = await http.request(method, path, **{"params" if method == "GET" else "json": fields})
        assert reply.status_code == 200 or (name, reply.status_code) == ("session", 404), reply.text
        # An error's `detail` and a briefing's `scope` repeat the request.
        found[name] = str(reply.json() | {"detail": None, "scope": None})
    return found


_CONTAINERS = (dict, list, tuple, set, frozenset, deque, functools.partial, functools._lru_cache_wrapper)


def caches(turnlog):
    """All text that the pipeline's objects and Turnlog's memoized functions keep in memory."""
    modules = [module for name, module in list(sys.modules.items()) if name.startswith("turnlog.")]
    memoized = {value for module in modules for value in vars(module).values() if hasattr(value, "cache_clear")}
    namespaces = {id(vars(module)) for module in list(sys.modules.values()) if hasattr(module, "__dict__")}
    waiting, seen, found = [(root, "") for root in (turnlog, *memoized)], namespaces, {}
    while waiting:
        value, holder = waiting.pop()
        is_ours = type(value).__module__.startswith("turnlog.")
        if isinstance(value, str | bytes):
            found.setdefault(holder, []).append(value if isinstance(value, str) else value.decode("latin-1"))
        elif (is_ours or isinstance(value, _CONTAINERS)) and id(value) not in seen:
            seen.add(id(value))
            holder = type(value).__name__ if is_ours else holder or value.__name__
            parts = [*value, *value.values()] if isinstance(value, dict) else []
            waiting += [(part, holder) for part in (*parts, *gc.get_referents(value))]
    return {holder: " ".join(texts) for holder, texts in found.items()}
