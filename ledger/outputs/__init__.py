"""Writes derived files: tracker/, the report and exports."""
