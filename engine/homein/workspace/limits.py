"""How much a root may hold."""

MAX_FILE_BYTES = 5 * 1024 * 1024
MAX_FILES = 500_000
