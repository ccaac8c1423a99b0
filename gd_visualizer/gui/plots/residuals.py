"""What the model misses, against what it predicts, with a histogram along the right edge."""

import numpy as np
import pyqtgraph as pg

from gd_visualizer.common.wording import number
from gd_visualizer.gui.plots.cloud import Cloud
from gd_visualizer.gui.plots.painting import pen, translucent
from gd_visualizer.gui.plots.plot import Plot
from gd_visualizer.gui.state.sample import density, padded
from gd_visualizer.gui.state.scene import Frame
from gd_visualizer.gui.state.session import Session
from gd_visualizer.gui.theme import Theme

_BARS = 31
_BAR_ROOM = 0.16  # of the width


class ResidualsPlot(Plot):
    title = "Residuals"
    explanation = "True less predicted, for each row. A good model leaves no pattern here."

    def __init__(self, session: Session, theme: Theme) -> None:
        super().__init__(session, theme)
        self._zero = self.add(pg.InfiniteLine(angle=0))
        self._clouds = Cloud(self), Cloud(self, "t1")
        self._bars = self.add(pg.BarGraphItem(x0=[0], y0=[0], width=[0], height=1, pen=None))
        self.label_axes("predicted", "true − predicted")

    def draw_stage(self, frame: Frame) -> None:
        stage, colours = frame.stage, self.colours
        scene, sample = stage.scene, stage.scene.training
        # The view suits the end of the run; early residuals, the size of the target, fly in.
        is_ending_known = stage.outlook and not stage.run.is_unstable
        with stage.lock:
            end = stage.run.theta_at(stage.last) if is_ending_known else stage.run.problem.optimum
        reach = float(np.abs(sample.target - sample.predict(end)).max())
        reach = 1.25 * max(reach, 1e-6 * (scene.true_span[1] - scene.true_span[0]))
        left, right = scene.predicted_span
        self.set_home((left, right + _BAR_ROOM * (right - left)), padded(-reach, reach, 0.01))
        self._zero.setPen(pen(colours.muted, dashed=True))
        self._clouds[0].style(sample, colours.bad if stage.run.is_unstable else colours.accent)
        self._clouds[1].style(scene.validation, colours.second)
        self._bars.setOpts(brush=translucent(colours.muted, 0.45), pen=pg.mkPen(None))

    @np.errstate(all="ignore")
    def draw_frame(self, frame: Frame) -> str:
        for cloud, (sample, predictions) in zip(self._clouds, frame.samples, strict=False):
            residuals = sample.target - predictions
            shades = density(predictions, residuals, *self.home) if sample.is_dense else None
            cloud.show(predictions, residuals, shades)
        (left, right), (bottom, top) = self.home
        residuals = frame.stage.scene.training.target - frame.predictions
        step = (top - bottom) / _BARS
        bins = np.fmin(np.fmax((residuals - bottom) / step + 1, 0), _BARS + 1).astype(np.intp)
        counts = np.bincount(bins, minlength=_BARS + 2)[1:-1]
        widths = counts / counts.max(initial=1) * 0.8 * _BAR_ROOM * (right - left)
        floors = bottom + step * np.arange(_BARS)
        self._bars.setOpts(x0=right - widths, width=widths, y0=floors, height=0.9 * step)
        outside = 1 - counts.sum() / len(residuals)
        return f"{outside:.0%} of the rows are off the chart." if outside > 0.005 else ""

    @np.errstate(all="ignore")
    def read_out(self, frame: Frame, x: float, y: float) -> str:
        for sample, predictions in frame.samples:
            residuals = sample.target - predictions
            if (at := self.nearest(predictions, residuals, x, y)) is not None:
                return (
                    f"Line {sample.lines[at]:,}:  true {number(sample.target[at])}, "
                    f"predicted {number(predictions[at])}, residual {number(residuals[at])}"
                )
        return ""
