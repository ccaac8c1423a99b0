"""The errors that are the user's to mend. Each message names the cause and the remedy."""

from gd_visualizer.common.messages import Answer, Note


class InputError(ValueError):
    """The data or the settings cannot be used. With `answers`, they can be read in several ways."""

    def __init__(self, message: Note, *answers: Answer) -> None:
        super().__init__(message)
        self.message, self.answers = message, answers


class DivergenceError(ArithmeticError):
    """Descent moved away from the optimum, so there is no model."""


class ConvergenceWarning(UserWarning):
    """Descent was left to run to convergence and could not reach it."""


class DataWarning(UserWarning):
    """Something about the data may make a model or a prediction wrong."""
