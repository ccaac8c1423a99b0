"""Arrays in, arrays out: the summary, the problem it poses, and descent on it."""
