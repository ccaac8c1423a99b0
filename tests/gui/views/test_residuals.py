import numpy as np
from PySide6.QtTest import QTest

from tests.gui.driver import is_drawn_at, point_on
from tests.problems import design_matrix, textbook_loop, uniform_problem

X, y, _ = uniform_problem()
Z = design_matrix(X, False, True)


def test_hovering_a_residual_names_its_row(user):
    user.run_to_end()
    plot = user.view("Residuals")
    predictions = Z @ textbook_loop(Z, y, 0.01, 1000)
    worst = np.argmax(y - predictions)
    assert is_drawn_at(plot, user.frame.run.colour, predictions[worst], (y - predictions)[worst])
    QTest.mouseMove(
        plot.canvas.viewport(), point_on(plot, predictions[worst], (y - predictions)[worst])
    )
    user.wait_until(lambda: plot.caption.text().startswith(f"Line {worst + 1}:"))
