"""Turnlog, its peers and the floors beneath them, timed side by side."""
