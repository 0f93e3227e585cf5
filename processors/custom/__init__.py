"""Runs projections that users bring, each apart from the built-in ones."""
