"""The ledger's own records as tables that a study can be measured on."""
