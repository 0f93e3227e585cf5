"""Lets a folder be its own list: a new event type, projection, job or command is one new file."""

import importlib
import pkgutil
from types import ModuleType


def modules_in(package: str) -> list[ModuleType]:
    """Import the package's direct children, in name order."""
    children = pkgutil.iter_modules(importlib.import_module(package).__path__, f"{package}.")
    return [importlib.import_module(name) for name in sorted(child.name for child in children)]
