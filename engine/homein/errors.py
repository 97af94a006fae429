"""The one exception that is meant for the caller's eyes."""


class HomeinError(Exception):
    """A call cannot be served. The message says why and what to do about it."""
