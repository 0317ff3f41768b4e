"""An event-sourced ledger kept in git."""
