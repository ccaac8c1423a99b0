"""Predicting in the window: for one typed row, or for a table."""
