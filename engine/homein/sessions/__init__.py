"""The session, its events and its store."""
