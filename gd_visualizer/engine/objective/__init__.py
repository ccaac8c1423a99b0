"""The cost to be minimised: the summary of the rows, its gradient and its exact optimum."""
