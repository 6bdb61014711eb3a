"""An MCP server for one user's memory."""
