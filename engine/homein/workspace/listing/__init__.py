"""Which files of a root are searched, and which of them have changed."""
