"""What the Claude Code plugin's hooks add to a conversation."""
