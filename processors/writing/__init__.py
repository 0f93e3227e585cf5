"""Turns turns into summaries and facts, with a language model or without."""
