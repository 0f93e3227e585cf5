"""The OpenAPI 3.1 description, made from the routes and from the types that check their requests."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from http import HTTPStatus
from importlib.metadata import version
from typing import Any

import msgspec

from turnlog import limits
from turnlog.api.router import About, Route
from turnlog.wire.base import Id, Reply

Json = dict[str, Any]

_REFERENCE = "#/components/schemas/"
_VARIABLE = re.compile(r"{(\w+)}")
_TAG = re.compile(r"(?:.*/{store})?/?([^/.]*)")
_KEYS = {"read": "any key of the store", "write": "a key of the store that may write", "admin": "the admin key"}
_ERRORS = {
    400: "The request is not valid. `detail` says why.",
    401: "The key is missing, wrong or revoked.",
    403: "The key may not do this, or `ownerId` is not the owner.",
    404: "The store, or something else that the request names, does not exist.",
    409: "The request conflicts with what is stored.",
    412: "`expectedRevision` is not the present revision.",
    413: f"The body is over {limits.REQUEST_BYTES} bytes, or a part of it is over its limit.",
    424: "Postgres, the log or a worker did not answer. A write may have landed.",
    429: "The server is overloaded, and did nothing.",
    503: "Postgres, the log or a worker did not answer. A write may have landed: retry it with its idempotency key.",
}


class FieldProblem(Reply):
    field: str
    rule: str
    message: str


class Problem(Reply):
    """Problem Details (RFC 9457)."""

    type: str
    title: str
    status: int
    detail: str
    fields: list[FieldProblem] | None = None


def describe(routes: Sequence[Route]) -> Json:
    abouts = [about for route in routes for about in route.about]
    types = list(dict.fromkeys([Id, Problem, *(kind for a in abouts for kind in (a.request, a.reply))]))
    roots, components = msgspec.json.schema_components(types, ref_template=_REFERENCE + "{name}")
    schemas = _Schemas(dict(zip(types, roots, strict=True)), components)
    paths: dict[str, Json] = defaultdict(dict)
    for route in routes:
        if route.about:
            paths[route.path][route.method.lower()] = _operation(route, schemas)
    errors = {_error_name(status): _error(status, schemas) for status in _ERRORS}
    return {
        "openapi": "3.1.0",
        "info": {"title": "Turnlog", "version": version("turnlog"), "summary": "Chat memory for AI applications."},
        "security": [{"apiKey": []}],
        "paths": paths,
        "components": {
            "securitySchemes": {"apiKey": {"type": "http", "scheme": "bearer"}},
            "responses": errors,
            "schemas": schemas.used_by([paths, errors]),
        },
    }


class _Schemas:
    def __init__(self, roots: dict[Any, Json], components: dict[str, Json]) -> None:
        self._roots = roots
        self._components = components

    def of(self, kind: Any) -> Json:
        return self._roots[kind]

    def fields(self, kind: type[msgspec.Struct] | None) -> Json:
        return self._components[self.of(kind)["$ref"].removeprefix(_REFERENCE)] if kind else {"properties": {}}

    def without(self, kind: type[msgspec.Struct], names: list[str]) -> Json:
        whole = self.fields(kind)
        if not whole["properties"].keys() & names:
            return self.of(kind)
        return whole | {
            "properties": {name: schema for name, schema in whole["properties"].items() if name not in names},
            "required": [name for name in whole["required"] if name not in names],
        }

    def used_by(self, document: object) -> Json:
        used: Json = {}
        pending = list(_references(document))
        while pending:
            if (name := pending.pop()) not in used:
                used[name] = self._components[name]
                pending += _references(used[name])
        return dict(sorted(used.items()))


def _references(value: object) -> Iterator[str]:
    if isinstance(value, dict | list):
        for child in value.values() if isinstance(value, dict) else value:
            yield from _references(child)
    elif isinstance(value, str) and value.startswith(_REFERENCE):
        yield value.removeprefix(_REFERENCE)


def _operation(route: Route, schemas: _Schemas) -> Json:
    first = route.about[0]
    in_path = _VARIABLE.findall(route.path)
    request = schemas.fields(first.request)
    fields, required = request["properties"], request.get("required", ())
    parameters = [_parameter(name, "path", fields.get(name, schemas.of(Id)), required=True) for name in in_path]
    described: Json = {
        "operationId": first.name,
        "summary": " Or: ".join(about.summary for about in route.about),
        "tags": [first.tag or _TAG.findall(route.path.replace("/api/v1/", "/"))[0] or "stores"],
        "parameters": parameters,
        "responses": _replies(route, fields, schemas),
    }
    if route.method in ("GET", "DELETE") and not first.body:
        query = [name for name in fields if name not in in_path]
        parameters += [_parameter(name, "query", fields[name], required=name in required) for name in query]
    elif bodies := [schemas.without(about.request, in_path) for about in route.about if about.request]:
        content = {"application/json": {"schema": _any_of(bodies)}}
        described["requestBody"] = {"required": any(name not in in_path for name in required), "content": content}
    else:
        described["requestBody"] = {"required": True, "content": {"application/json": {"schema": {"type": "object"}}}}
        for status in ("400", "413", "default"):
            described["responses"][status] = {"description": "A reply in the route's own protocol."}
    if route.access is None:
        return described | {"security": []}
    needs = "any key" if route.access == "read" and "store" not in in_path else _KEYS[route.access]
    return described | {"description": f"{request.get('description', '')}\n\nNeeds {needs}.".strip()}


def _parameter(name: str, place: str, schema: Json, *, required: bool) -> Json:
    """A URL cannot say null: the parameter is left out instead."""
    if options := [option for option in schema.get("anyOf", ()) if option != {"type": "null"}]:
        schema = _any_of(options) | ({} if schema.get("default") is None else {"default": schema["default"]})
    parameter = {"name": name, "in": place, "required": required, "schema": schema}
    return parameter | {"example": "default"} if name == "store" else parameter


def _replies(route: Route, fields: Json, schemas: _Schemas) -> Json:
    replies = {about.status: _reply(about, route, schemas) for about in route.about}
    if "ack" in fields:
        replies[202] = replies[route.about[0].status] | {"description": 'With `ack: "log"`: durable, not yet folded.'}
    can_happen = {
        400: bool(fields) or "{" in route.path,
        401: route.access,
        403: route.access,
        404: "{" in route.path,
        409: route.method != "GET" and route.access in ("write", "admin"),
        412: "expectedRevision" in fields,
        413: route.method not in ("GET", "DELETE"),
        429: route.access,
        route.outage.status: True,
    }
    for status in filter(can_happen.get, _ERRORS):
        replies.setdefault(status, {"$ref": f"#/components/responses/{_error_name(status)}"})
    return {str(status): reply for status, reply in sorted(replies.items())}


def _reply(about: About, route: Route, schemas: _Schemas) -> Json:
    reply: Json = {"description": HTTPStatus(about.status).phrase}
    if about.reply not in (None, type(None)):
        shapes = [schemas.of(other.reply) for other in route.about if other.status == about.status]
        reply["content"] = {about.media: {"schema": _any_of(shapes)}}
    return reply


def _error(status: int, schemas: _Schemas) -> Json:
    error = {"description": _ERRORS[status], "content": {"application/json": {"schema": schemas.of(Problem)}}}
    if status in (429, 503):
        error["headers"] = {"Retry-After": {"description": "Seconds to wait.", "schema": {"type": "integer"}}}
    return error


def _error_name(status: int) -> str:
    return f"Error{status}"


def _any_of(schemas: list[Json]) -> Json:
    return schemas[0] if len(schemas) == 1 else {"anyOf": schemas}
