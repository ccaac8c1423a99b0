"""Files and generators to a table, and a table to the design matrix."""
