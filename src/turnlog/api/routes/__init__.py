"""Each module has a function `routes()` that returns its routes."""
