"""The `meta` analysis: what is strong on this patch."""
