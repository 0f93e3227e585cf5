"""The in-process interface, which the HTTP layer and the commands also call."""
