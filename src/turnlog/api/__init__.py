"""HTTP, as a thin layer over the in-process interface."""
