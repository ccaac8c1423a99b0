"""The errors that are the user's to mend. Each message names the cause and the remedy."""


class InputError(ValueError):
    """The data or the settings cannot be used."""


class DivergenceError(ArithmeticError):
    """Descent moved away from the optimum, so there is no model."""


class ConvergenceWarning(UserWarning):
    """Descent was left to run to convergence and could not reach it."""
