"""The GUI thread draws from snapshots, and no run is locked while a file is written."""

import os
import threading

import pytest

from gd_visualizer import load_model
from gd_visualizer.engine.runs.stepped import SteppedRun
from gd_visualizer.gui.workspace import VIEWS


@pytest.fixture
def stepped(user):
    """A run with no closed form, paused in the middle."""
    user.session.change("descent", optimizer="adam", iterations=12)
    user.settle()
    user.session.seek(4)
    user.settle()
    return user


def test_no_view_or_dialog_replays_steps_on_the_gui_thread(stepped, tmp_path, monkeypatch):
    threads, theta_at = set(), SteppedRun.theta_at

    def spy(run, iteration):
        threads.add(threading.get_ident())
        return theta_at(run, iteration)

    monkeypatch.setattr(SteppedRun, "theta_at", spy)
    for kind in VIEWS:
        stepped.window.workspace.show_view(kind.id)
        stepped.press("Ctrl+[" if stepped.frame.iteration > 4 else "Ctrl+]")
    for name in ("model.json", "run.gif"):
        stepped.export(tmp_path / name)
        assert (tmp_path / name).stat().st_size
    stepped.press("Ctrl+P")
    assert stepped.window.predictor.predictions.prediction
    stepped.window.predictor.reject()
    assert threads
    assert threading.get_ident() not in threads


def test_the_run_moves_while_an_export_waits_for_the_disk(stepped, tmp_path, monkeypatch):
    is_writing, may_finish = threading.Event(), threading.Event()
    monkeypatch.setattr(os, "fsync", lambda _: (is_writing.set(), may_finish.wait()))
    stepped.click(stepped.offer(".json").confirm)
    try:
        stepped.answer_file_dialog(tmp_path / "model.json", settle=False)
        stepped.wait_until(is_writing.is_set)
        stepped.session.seek(9)
        stepped.wait_until(lambda: stepped.frame.iteration == 9)
    finally:
        may_finish.set()
    stepped.settle()
    assert load_model(tmp_path / "model.json").training.iterations == 4


@pytest.mark.parametrize("keys", ["Ctrl+E", "Ctrl+P"])
def test_a_dialog_opened_in_mid_run_gets_the_model_of_the_pause(user, keys):
    user.start_watching()
    user.press(keys)
    window = user.window
    shown = window.exporter.text.toPlainText() + window.predictor.origin.text()
    assert user.frame.verdict.sentence in shown
    for dialog in (window.exporter, window.predictor):
        dialog.reject()
