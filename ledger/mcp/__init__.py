"""`ledger mcp`: a thin front end over `Ledger`, for MCP clients."""
