"""Keeps credentials out: the files that are never read, and the values that are masked in the others."""
