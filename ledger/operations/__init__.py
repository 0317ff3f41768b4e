"""Work on a ledger as a whole, which belongs to no subject."""
