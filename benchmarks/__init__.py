"""Measurements of ranking, the loop and speed, and the fit of the weights."""
