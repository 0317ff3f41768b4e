"""Measures the speed targets side by side. Run with `make bench`; docs/performance.md has the method."""
