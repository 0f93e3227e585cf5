"""The console. Its files hold no data and need no key: the page asks for one, and calls the API with it."""

import functools
from importlib import resources

from starlette.responses import RedirectResponse, Response

from turnlog.api.exchange import Exchange, reply
from turnlog.api.router import About, NoRoute, Route
from turnlog.wire.base import Reply
from turnlog.wire.operation import Access

_MEDIA = {"html": "text/html", "css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}
_HEADERS = {
    # With Trusted Types and no policy, the browser refuses to parse any string as HTML.
    "content-security-policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'; trusted-types 'none'",
    "x-content-type-options": "nosniff",
    "referrer-policy": "no-referrer",
    "cross-origin-opener-policy": "same-origin",
    "cache-control": "no-cache",
}


class KeyScope(Reply):
    """The admin key opens every store, and has no `storeId`."""

    access: Access
    store_id: str | None = None


def routes() -> list[Route]:
    page = About("console", "Open the console.", reply=str, media="text/html")
    file = About("console_file", "Load one of the console's files.", reply=str, media="*/*")
    redirect = About("console_redirect", "Go on to the console.", reply=None, status=308)
    key = About("key_scope", "Say what the request's key may do.", reply=KeyScope, tag="keys")
    return [
        Route("GET", "/", _redirect, None, (redirect._replace(name="home", tag="console"),)),
        Route("GET", "/console", _redirect, None, (redirect,)),
        Route("GET", "/console/", _file, None, (page,)),
        Route("GET", "/console/{file}", _file, None, (file,)),
        Route("GET", "/api/v1/key", _key_scope, "read", (key,)),
    ]


@functools.cache
def _files() -> dict[str, tuple[bytes, str]]:
    found = resources.files("turnlog.api").joinpath("console").iterdir()
    return {file.name: (file.read_bytes(), media) for file in found if (media := _MEDIA.get(file.name.split(".")[-1]))}


async def _file(exchange: Exchange) -> Response:
    if not (file := _files().get(exchange.params.get("file", "index.html"))):
        raise NoRoute("The console has no such file.")
    return Response(file[0], headers=_HEADERS, media_type=file[1])


async def _redirect(exchange: Exchange) -> Response:
    return RedirectResponse("console/", 308)  # relative, for a proxy that adds a prefix


async def _key_scope(exchange: Exchange) -> Response:
    grant = exchange.grant
    return reply(KeyScope(grant.access, grant.store_id) if grant else KeyScope("admin"))
