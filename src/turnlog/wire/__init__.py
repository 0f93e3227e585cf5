"""Requests, replies and the operations that join them. Light enough for a client to import."""
