"""Registers homein with the agent hosts that can run it."""
