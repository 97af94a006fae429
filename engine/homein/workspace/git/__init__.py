"""What git knows about a root: its tracked files, its rules and its commits."""
