"""Benchmarks. Each sub-package is one command."""
