"""The MCP app, its transports and the `homein` command."""
