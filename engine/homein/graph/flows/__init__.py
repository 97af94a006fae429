"""Walks over the graph: call trees, paths, entry points and central symbols. Work is counted, so answers repeat."""
