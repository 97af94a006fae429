"""The stored index and its freshness. Parser processes import this package, so it imports nothing itself."""
