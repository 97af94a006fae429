"""MCP over the standard streams. Only `transport` needs the SDK, so the rest answers while that loads."""
