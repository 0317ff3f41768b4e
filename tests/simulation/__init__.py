"""Seeded simulations, in which the truth is known, of how often the analyses find what is or is not there."""
