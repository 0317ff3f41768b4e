"""Decisions and their calibrations: the log, the scoreboard and the review."""
