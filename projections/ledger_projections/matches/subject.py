"""Matches, as the rest of the product sees them."""

from ledger_projections.subject import Subject

SUBJECT = Subject()
