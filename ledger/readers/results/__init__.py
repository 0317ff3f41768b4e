"""Reads the columns of a results file: who played, who won, when and where."""
