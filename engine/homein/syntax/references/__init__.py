"""What a file uses: its references with their receivers, its imports, and what its definitions hold or return."""
