"""Git: commits, locks, history, the guard and sync. Knows no subject."""
