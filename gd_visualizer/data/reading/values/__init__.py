"""What the cells of a column mean: numbers, in some unit, or categories."""
