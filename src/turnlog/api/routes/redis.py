"""What only Redis Agent Memory's clients ask for: its older dialect, and the features that Turnlog leaves out."""

from functools import partial
from typing import NoReturn

from turnlog.api.dialect import differences
from turnlog.api.dialect.endpoint import OLDER_PREFIX, OLDER_TAG, older_route
from turnlog.api.exchange import Exchange
from turnlog.api.openapi import Problem
from turnlog.api.router import About, Route
from turnlog.api.routes.operations import PREFIXES, REDIS_TAG
from turnlog.errors import Unsupported
from turnlog.wire.base import NoArguments
from turnlog.wire.memories import MemoryOperations as Memories
from turnlog.wire.namespaces import NamespaceOperations as Namespaces
from turnlog.wire.sessions import SessionOperations as Sessions
from turnlog.wire.status import StatusOperations
from turnlog.wire.views import ViewOperations as Views

_SESSION = "/session-memory/{sessionId}"
_MEMORY = "/long-term-memory/{memoryId}"

_DOCUMENTS = "Turnlog has no document ingestion. Write what a document says as long-term memories."
_ROUTING = "Turnlog has no namespace routing. Name the namespace in each write."
_HOOKS = "Turnlog has no ingestion hooks. A store's exclusions redact or drop text, and `turnlog tail` follows writes."


def routes() -> list[Route]:
    return [
        *_older_dialect(),
        *_left_out(OLDER_PREFIX, "/ingestion-hooks/events", "v1", OLDER_TAG),
        *_left_out(PREFIXES[1], "/ingestion-hook-events", "iris", REDIS_TAG),
    ]


def _older_dialect() -> list[Route]:
    return [
        older_route(StatusOperations.health),
        older_route(Sessions.append_turn, "POST /session-memory/events", differences.add_event),
        older_route(Sessions.get_session, f"GET {_SESSION}"),
        older_route(Sessions.delete_session, f"DELETE {_SESSION}"),
        older_route(Sessions.get_turn, f"GET {_SESSION}/events/{{eventId}}"),
        older_route(Sessions.delete_turn, f"DELETE {_SESSION}/events/{{eventId}}"),
        older_route(Sessions.list_sessions, "GET /session-memory", differences.list_session_ids),
        older_route(Sessions.list_sessions),
        older_route(Memories.create_memories, "POST /long-term-memory", differences.create_memories),
        older_route(Memories.delete_memories, "DELETE /long-term-memory"),
        older_route(Memories.move_memories, "POST /long-term-memory/move", differences.move_memories),
        older_route(Memories.search_memories, "POST /long-term-memory/search", differences.search_memories),
        older_route(Memories.get_memory, f"GET {_MEMORY}"),
        older_route(Memories.update_memory, f"PATCH {_MEMORY}"),
        older_route(Memories.update_memory_fields, f"PATCH {_MEMORY}/fields"),
        older_route(Memories.list_memory_sources, f"GET {_MEMORY}/sources"),
        older_route(Memories.list_memory_evidence, f"GET {_MEMORY}/sources/{{sourceId}}/evidence"),
        older_route(Memories.list_source_memories),
        older_route(Namespaces.create_namespace),
        older_route(Namespaces.list_namespaces),
        older_route(Namespaces.get_namespace),
        older_route(Namespaces.update_namespace),
        older_route(Namespaces.delete_namespace),
        older_route(Views.create_view, run=differences.create_view),
        older_route(Views.list_views, run=differences.list_views),
        older_route(Views.get_view, run=differences.get_view),
        older_route(Views.update_view, run=differences.update_view),
        older_route(Views.delete_view, run=differences.delete_view),
        older_route(Views.refresh_view),
        older_route(Views.view_result),
    ]


def _left_out(prefix: str, hooks: str, dialect: str, tag: str) -> list[Route]:
    return [
        Route(
            method,
            prefix + path,
            partial(_refuse, why),
            "read" if method == "GET" else "write",
            (About(f"{dialect}_{name}", why, NoArguments, Problem, Unsupported.status, tag=tag),),
        )
        for name, method, path, why in (
            ("ingest_document", "POST", "/document-ingestions", _DOCUMENTS),
            ("get_ingestion", "GET", "/document-ingestions/{ingestionId}", _DOCUMENTS),
            ("list_ingestion_outputs", "GET", "/document-ingestions/{ingestionId}/outputs", _DOCUMENTS),
            ("get_routing", "GET", "/namespace-routing", _ROUTING),
            ("put_routing", "PUT", "/namespace-routing", _ROUTING),
            ("list_hook_events", "GET", hooks, _HOOKS),
            ("get_hook_event", "GET", f"{hooks}/{{eventId}}", _HOOKS),
        )
    ]


async def _refuse(why: str, exchange: Exchange) -> NoReturn:
    raise Unsupported(why)
