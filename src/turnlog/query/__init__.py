"""Context assembly and recall ranking."""
