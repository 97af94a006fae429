"""What a task says, and which of its words a project has."""
