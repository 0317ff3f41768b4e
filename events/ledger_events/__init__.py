"""What can happen: the events that a ledger stores, a module per subject."""
