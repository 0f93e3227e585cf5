"""Everything that turns input into events."""
