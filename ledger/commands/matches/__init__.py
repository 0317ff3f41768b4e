"""The deciders of a league: imports, rulings and batches."""
