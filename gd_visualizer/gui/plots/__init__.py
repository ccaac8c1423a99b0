"""The plots. Each reads the session and never calls another."""
