"""The stored format: an event is a permanent commit plus erasable bodies."""
