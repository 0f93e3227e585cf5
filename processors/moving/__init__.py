"""Copies a whole log to another back end, another partition count or a file."""
