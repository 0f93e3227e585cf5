"""Bookkeeping that does not come from the log, and so outlives a replay: the `turnlog_ops` schema."""
