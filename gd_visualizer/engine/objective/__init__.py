"""The cost J: the summary of the rows that defines it, its optimum, and its shape."""
