"""What the operations on long-term memories share."""
