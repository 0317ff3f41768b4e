"""A league: its games, the funnel of its sheets, its ladder and its rulings."""
