"""Measures summaries and facts: `python -m benchmarks.writing --locomo DIR`."""
