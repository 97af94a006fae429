"""One call of the loop: dispatch, evaluate, refine, decide, and pack the reply into its budget."""
