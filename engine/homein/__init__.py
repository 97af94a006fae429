"""homein finds the code that a task needs."""

__version__ = "0.1.0"
