"""What a name or an import means in a project, whatever the query."""
