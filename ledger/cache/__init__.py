"""Disposable snapshots of the state and the history."""
