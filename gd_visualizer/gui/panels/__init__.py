"""The window's panels. Each reads the session and asks it for changes."""
