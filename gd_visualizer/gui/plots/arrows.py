"""The parts of the next step, as arrows from θ."""

import numpy as np

from gd_visualizer.common.messages import gettext
from gd_visualizer.common.types import Floats
from gd_visualizer.common.wording import number
from gd_visualizer.engine.objective.landscape import Plane, round_below, with_lasso
from gd_visualizer.gui.plots.layer import Sketch
from gd_visualizer.gui.plots.painting import translucent
from gd_visualizer.gui.state.snapshots import Frame
from gd_visualizer.gui.theme import Colours


@np.errstate(all="ignore")
def step_parts(frame: Frame, colours: Colours) -> list[tuple[str, str, Floats]]:
    """Each part's name, colour and change of θ."""
    problem, theta = frame.run.problem, frame.theta
    alpha = frame.run.plan.alpha_at(frame.iteration)
    full = -alpha * with_lasso(problem, theta, problem.gradient(theta))
    if frame.batch_gradient is None:
        parts = [("−α∇J", colours.text, full)]
    else:
        batch = -alpha * with_lasso(problem, theta, frame.batch_gradient)
        parts = [(gettext("−α∇J, all rows"), colours.text, full)]
        parts.append((gettext("this batch"), colours.warning, batch))
    if frame.velocity is not None:
        parts.append((gettext("momentum"), colours.good, frame.velocity))
    return parts


def paint_arrows(sketch: Sketch, plane: Plane, frame: Frame) -> str:
    """All share one scale, which is the plot's own where that is legible. Returns a note if not."""
    tail, parts = sketch.pixels(plane.coordinates(frame.theta)), step_parts(frame, sketch.colours)
    offsets = plane.coordinates(np.array([part[2] for part in parts])) * sketch.pixels_per_unit
    longest, room = float(np.hypot(*offsets.T).max()), float(sketch.size.min())
    has_arrived = np.hypot(*(tail - sketch.pixels(plane.optimum))) < 4 and longest < 4
    if has_arrived or not (sketch.holds(tail) and 1e-200 < longest < 1e200):
        return ""
    is_legible = 18 * sketch.scale <= longest <= 1.5 * room
    factor = 1.0 if is_legible else round_below(70 * sketch.scale / longest)
    taken = [tail]
    for (name, colour, _), offset in zip(parts, factor * offsets, strict=True):
        sketch.arrow(tail, offset, colour)
        if (length := np.hypot(*offset)) > 8:
            size, along = sketch.text_size(name), offset / length
            beside = np.array([along[1], -along[0]]) * (-1 if along[0] < 0 else 1)
            # Beside the tip, as the path goes on beyond it; and clear of the other names.
            places = tail + offset + np.array([beside, -beside, along]) * (size / 2 + 7)
            places = np.clip(places, size / 2, sketch.size - size / 2)
            gaps = np.abs((places[:, None] - taken) / size).max(axis=2).min(axis=1)
            taken.append(places[np.argmax(np.minimum(gaps, 1))])
            sketch.text(taken[-1], name, colour, translucent(sketch.colours.surface, 0.7))
    if factor == 1:
        return ""
    return gettext("Arrows are drawn at {factor} × their length.").format(factor=number(factor))
