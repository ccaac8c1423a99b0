from numpy.testing import assert_allclose


def test_the_step_view_reproduces_the_three_houses_gradient(user):
    user.press("Ctrl+2")
    step = user.view("Step")
    user.type(step.w, "np.array([ 0.39133535, 18.75376741, -53.36032453, -26.42131618])")
    user.type(step.b, "785.1811367994083")
    shown = [float(step.update_table.text(row, 2)) for row in range(5)]
    expected = [-1.673925e-06, -2.726236e-03, -6.271973e-06, -2.217456e-06, -6.924034e-05]
    assert_allclose(shown, expected, rtol=2e-6)
    assert "J = 1.5578" in step.caption.text()
    user.type(step.w, "1, 2")
    assert "needs 4 values" in user.message
    user.click(step.timing)
    assert "nested loops" in step.outcome.text()
    assert "They agree" in step.outcome.text()
