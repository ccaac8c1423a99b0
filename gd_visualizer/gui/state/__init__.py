"""What the window shows, and how commands change it. Nothing here imports Qt."""
