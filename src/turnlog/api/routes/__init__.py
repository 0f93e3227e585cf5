"""Each module has a function `routes()` that returns its routes."""

from turnlog.api.router import Route
from turnlog.discovery import modules_in


def all_routes() -> list[Route]:
    return [route for module in modules_in(__name__) for route in module.routes()]
