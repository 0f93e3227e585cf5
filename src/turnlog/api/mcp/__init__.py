"""The memory tools of the Model Context Protocol. Only `server` imports the SDK, which is slow to load."""
