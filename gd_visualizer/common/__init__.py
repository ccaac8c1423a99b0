"""What every layer shares: errors, limits, types, and how numbers are written."""
