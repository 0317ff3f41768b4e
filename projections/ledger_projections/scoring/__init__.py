"""Scores and corrects probabilities, for every subject that has them."""
