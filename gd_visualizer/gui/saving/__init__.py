"""Projects and recovery copies, as the window saves and opens them."""
