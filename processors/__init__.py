"""What drives the folds, and what writes derived events."""
