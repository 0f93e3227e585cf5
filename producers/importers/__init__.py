"""Readers of chat history. Each yields checked turns in the source's order, and can be read more than once."""
