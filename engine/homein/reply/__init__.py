"""What goes into one reply: candidates, the packer, the budget, and the lines that the host already has."""
