import ast
import csv
import re
import runpy
import sys
from dataclasses import replace
from pathlib import Path

import msgspec
import numpy as np
import pytest
from numpy.testing import assert_allclose

from gd_visualizer import (
    ConvergenceWarning,
    DescentSettings,
    DesignSettings,
    DivergenceError,
    InputError,
    ReadSettings,
    Settings,
    export,
    fit_table,
    load_model,
)
from gd_visualizer.common.wording import parse_numbers
from gd_visualizer.model.exports import CLIPBOARD, FORMATS, cost_history
from tests.model.awkward import AREA, NAMES, ROWS, UNSEEN_ROWS, awkward_fit, columns_of, read_csv

LINE = {"x": [1, 2, 3, 5], "y": [3, 5, 7, 11]}


def test_the_json_predicts_as_the_app_does(tmp_path):
    fit = awkward_fit()
    export(fit, tmp_path / "m.json")
    model = load_model(tmp_path / "m.json")
    assert model == fit.model
    rows = fit.dataset.training.in_table(slice(None))
    features, _ = fit.dataset.training.block(slice(None))
    theta = fit.dataset.problem.to_data_units(fit.theta)
    assert_allclose(model.predict(fit.dataset.table)[rows], theta[0] + features @ theta[1:], 1e-12)


def test_a_model_of_format_1_still_opens():
    model = load_model(Path(__file__).parents[1] / "model-format-1.json")
    rows = {"area": [60, -200, 60], "lift": ["yes", "no", "maybe"]}
    assert_allclose(model.predict(rows), [10 + 60 + 36 + 25, 10 + 70 + 49, np.nan], rtol=1e-7)


def test_the_python_file_agrees_and_needs_only_the_standard_library(tmp_path):
    export(awkward_fit(), tmp_path / "m.py")
    nodes = list(ast.walk(ast.parse((tmp_path / "m.py").read_bytes())))
    imported = {alias.name for n in nodes if isinstance(n, ast.Import) for alias in n.names}
    imported |= {node.module.split(".")[0] for node in nodes if isinstance(node, ast.ImportFrom)}
    assert imported <= sys.stdlib_module_names

    predict = runpy.run_path(str(tmp_path / "m.py"))["predict"]
    typed = [ROWS[0] | {AREA: cell} for cell in (None, float("nan"), -200, 7, True, "0,5", 1e-7)]
    expected = [awkward_fit().model.predict(columns_of([row]))[0] for row in typed]
    expected += awkward_fit().model.predict(columns_of(ROWS)).tolist()
    assert_allclose(list(map(predict, typed + ROWS)), expected, rtol=1e-10, equal_nan=False)
    for row in UNSEEN_ROWS:
        with pytest.raises(ValueError, match="never saw"):
            predict(row)
    with pytest.raises(ValueError, match="needs a number"):
        predict(ROWS[0] | {AREA: "big"})
    with pytest.raises(ValueError, match="lacks"):
        predict({})


def test_the_arrays_open_without_pickles(tmp_path):
    model = awkward_fit().model
    export(awkward_fit(), tmp_path / "m.npz")
    with np.load(tmp_path / "m.npz", allow_pickle=False) as file:
        arrays = dict(file)
    assert dict(zip(arrays["names"], arrays["coefficients"], strict=True)) == model.coefficients
    assert arrays["theta"][0] == arrays["intercept"] == model.intercept


def test_no_cell_of_a_csv_is_a_formula(tmp_path):
    export(awkward_fit(), tmp_path / "m.csv")
    (tmp_path / "costs.csv").write_bytes(cost_history(awkward_fit()))
    cells = [cell for path in tmp_path.iterdir() for row in read_csv(path) for cell in row]
    assert "'=1+1^2" in cells
    assert not [cell for cell in cells if re.match(r"[=+@]|-\D", cell)]


def test_the_cost_history_ends_at_the_fits_iteration():
    fit = replace(awkward_fit(), iteration=7, name="first")
    header, *rows = (line.split(",") for line in cost_history(fit).decode("utf-8-sig").splitlines())
    assert header == ["iteration", "cost", "validation cost", "validation RMSE", "run", "outcome"]
    assert [int(row[0]) for row in rows] == list(range(8))
    assert rows[-1][4:] == ["first", "unfinished at iteration 7"]
    for iteration in (3, 7):
        report = replace(fit, iteration=iteration).report
        expected = [report["cost"], report["validation"]["cost"], report["validation"]["rmse"]]
        assert list(map(float, rows[iteration][1:4])) == pytest.approx(expected, rel=1e-10)


def noisy_line(**descent):
    x, noise = np.random.default_rng(0).normal(size=(2, 40))
    settings = Settings(design=DesignSettings(validation=0.25), descent=DescentSettings(**descent))
    y = 50 * x + 20 * noise
    fit = fit_table({"x": x, "y": y}, settings)
    is_held = np.isin(np.arange(40), fit.dataset.validation.in_table(slice(None)))
    errors = fit.model.intercept + fit.model.coefficients["x"] * x - y
    return fit, errors[~is_held], errors[is_held]


@pytest.mark.parametrize("penalty", ["l1", "l2"])
def test_the_cost_history_compares_costs_without_the_penalty(penalty):
    fit, trained, held = noisy_line(**{penalty: 2.0})
    *_, last = csv.DictReader(cost_history(fit).decode("utf-8-sig").splitlines())
    assert float(last["cost without penalty"]) == pytest.approx(np.mean(trained**2) / 2)
    assert float(last["validation cost"]) == pytest.approx(np.mean(held**2) / 2)
    assert float(last["cost"]) == pytest.approx(fit.report["cost"])


@pytest.mark.parametrize("exact", [False, True])
def test_every_export_gives_the_held_out_error(exact):
    fit, _, held = noisy_line()
    rmse = np.sqrt(np.mean(held**2))
    for text in every_text(fit, exact):
        assert "validation" in text.lower()
        assert pytest.approx(rmse, rel=1e-3) in map(float, re.findall(r"\d+\.\d+", text))
    assert fit.model_of(exact).training.validation.mae == pytest.approx(np.abs(held).mean())


def test_numpy_scalars_in_the_settings_are_saved_as_plain_values(tmp_path):
    whole, real, text = np.int64, np.float32, np.str_
    design = DesignSettings(text("y"), np.array(["x"]), [], text("fill"), whole(2), real(0.25))
    descent = DescentSettings(
        *(real(0.125), whole(9), np.True_, 1, text("momentum"), real(0.5), np.int8(2)),
        l2=np.array(0.5),
        shuffle_seed=np.uint32(3),
        initial=np.zeros(3),
        horizon=whole(9),
    )
    settings = Settings(ReadSettings(gaps=whole(-9), keep_totals=np.False_), design, descent)
    assert msgspec.json.decode(msgspec.json.encode(settings), type=Settings) == settings
    fit = fit_table(LINE, settings)
    for ending in FORMATS:
        export(fit, tmp_path / f"m{ending}")
    assert load_model(tmp_path / "m.json") == fit.model
    assert not [text for text in every_text(fit, False) if re.search(r"np\.(int|float|str)", text)]


def test_a_fit_and_its_parts_print_in_a_line():
    fit, *_ = noisy_line()
    assert re.search(r"“y” from 1 feature.*10 held out; converged.*validation RMSE", repr(fit))
    for part in (awkward_fit(), awkward_fit().model, awkward_fit().dataset):
        assert len(repr(part)) < 250


def test_latex_holds_no_command_from_a_name():
    comment, equation = CLIPBOARD["latex"].render(awkward_fit(), False).split("\n")
    assert comment.startswith("% ")
    assert r"\text{@kind\_\$\%\textasciicircum{}\&\{\}\textasciitilde{}}" in equation
    bare = re.sub(r"\\[#$%&_{}]|\\(text[a-z]*|cdot|times)\b|\^(?=\{-?\d+\})", "", equation)
    assert not set(bare) & set("\\#$%&_^~")
    assert bare.count("{") == bare.count("}")


def test_the_text_equation_and_the_numpy_literal_keep_every_digit():
    fit = fit_table({"x": [1, 2, 3, 5, 9], "y": [3.3, 2, -7, -11.1, -12]})
    text = CLIPBOARD["text"].render(fit, False).splitlines()[0]
    assert eval(text.removeprefix("y = "), {"x": 2}) == fit.model.predict([[2]])[0]
    assert CLIPBOARD["text"].render(awkward_fit(), False).startswith("'+price")

    model, literal = awkward_fit().model, CLIPBOARD["numpy"].render(awkward_fit(), False)
    theta = (model.intercept, *model.coefficients.values())
    assert tuple(eval(literal, {"np": np})) == parse_numbers(literal) == theta


def every_text(fit, exact):
    previews = [form.preview(fit, exact) for form in FORMATS.values()]
    return [*previews, *(copy.render(fit, exact) for copy in CLIPBOARD.values())]


def test_every_export_names_its_run_its_iteration_and_its_status():
    fit = fit_table(LINE, Settings(descent=DescentSettings(alpha=0.001, iterations=900)))
    for text in every_text(replace(fit, iteration=731, name="Slow one"), False):
        assert all(word in text for word in ("Slow one", "731", "unfinished"))


@pytest.mark.parametrize("ending", FORMATS)
def test_only_the_exact_solution_leaves_a_diverged_run(tmp_path, ending):
    with pytest.warns(ConvergenceWarning, match="Diverged"):
        fit = fit_table(LINE, Settings(descent=DescentSettings(alpha=9)))
    with pytest.raises(DivergenceError):
        export(fit, tmp_path / f"m{ending}")
    assert not list(tmp_path.iterdir())
    export(fit, tmp_path / f"m{ending}", exact=True)
    assert fit.exact_model.theta == pytest.approx([1, 2])
    assert all("exact" in text.lower() and "diverged" not in text for text in every_text(fit, True))
    assert b"diverged" in cost_history(fit)


def test_a_wide_model_has_short_previews_and_no_single_formula():
    random = np.random.default_rng(0)
    fit = fit_table({f"{NAMES[0]}{at}": random.normal(size=20) for at in range(320)})
    assert all(form.preview(fit, True).count("\n") <= 300 for form in FORMATS.values())
    with pytest.raises(InputError, match=r"8,192.*\.xlsx"):
        CLIPBOARD["formula"].render(fit, True)


def test_a_model_of_format_2_still_opens():
    model = load_model(Path(__file__).parents[1] / "model-format-2.json")
    rows = {"area": [60, None], "lift": ["yes", "no"]}
    assert_allclose(model.predict(rows), [10 + 120 + 25, np.nan], rtol=1e-7)
    assert model.training.validation.rows == 2
