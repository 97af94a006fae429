"""What a name means by scopes, imports and packages alone. It knows nothing of types."""
