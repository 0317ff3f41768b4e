"""`Ledger` and its namespaces, one per subject."""
