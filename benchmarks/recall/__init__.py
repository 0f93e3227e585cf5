"""Measures how often recall returns the turns that hold an answer."""
