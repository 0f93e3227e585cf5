"""Kestra's Postgres chat memory: its message JSON, its window, and the table that the bridge keeps."""
