"""The numbers that speak for a file or a chunk, and the evidence that they share."""
