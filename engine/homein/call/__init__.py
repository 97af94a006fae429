"""One call of a tool: its session is opened, then it gathers, packs and decides."""
