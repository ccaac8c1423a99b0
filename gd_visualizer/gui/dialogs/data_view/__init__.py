"""The table as it was read, with every guess about it open to change."""
