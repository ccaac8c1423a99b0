"""See and tune gradient descent on your own data."""
