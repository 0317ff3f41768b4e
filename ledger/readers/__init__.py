"""Turns the files that users bring into requests."""
