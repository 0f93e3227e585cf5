"""Background work. Each module has a function `jobs(pipeline)` that returns its jobs."""
