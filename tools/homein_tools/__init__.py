"""The three tools: their arguments, handlers and text."""
