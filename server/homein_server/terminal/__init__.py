"""Shows results to a person."""
