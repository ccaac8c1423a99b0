"""The window's state, and the work behind it. Nothing here draws."""
