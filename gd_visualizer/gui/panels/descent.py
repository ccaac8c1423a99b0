"""α, the iteration count, and the rest of the method."""

import math

from PySide6.QtWidgets import QFrame

from gd_visualizer.common.wording import number, parse_count, parse_number
from gd_visualizer.engine.descent import Plan
from gd_visualizer.engine.optimizers import OPTIMIZERS
from gd_visualizer.gui.panels.controls import Controls, Fold
from gd_visualizer.gui.state.session import Session
from gd_visualizer.gui.theme import Theme
from gd_visualizer.gui.widgets.basics import (
    Line,
    button,
    column,
    described,
    form,
    holding,
    label,
    row,
    style_as_card,
)
from gd_visualizer.gui.widgets.slider import Slider
from gd_visualizer.settings import AUTO

# The slider's reach, in powers of ten on either side of the stability limit.
_DECADES_BELOW, _DECADES_ABOVE = 4.0, 0.7


class DescentPanel(QFrame):
    def __init__(self, session: Session, theme: Theme) -> None:
        super().__init__()
        self._session = session
        self._controls = controls = Controls(session, "descent")
        self.alpha = controls.field(
            "alpha",
            "Learning rate α",
            "How far each step goes: θ ← θ − α∇J. Type 0.01 or 5e-7, or leave it blank for auto.",
            parse_number,
            lambda: f"auto: {number(plan.alpha, 3)}" if (plan := self._plan) else AUTO,
        )
        self.slider = described(
            Slider(theme), "Learning rate slider", "α on a log scale. In the red, descent diverges."
        )
        self.slider.moved.connect(self._slide)
        self._limit = Line("muted", at_right=True)
        self.iterations = controls.field(
            "iterations",
            "Iterations",
            "How many steps to take. Leave it blank to run until θ is at the optimum.",
            parse_count,
            lambda: f"auto: {plan.iterations:,}" if (plan := self._plan) else AUTO,
        )
        self.standardize = controls.check(
            "standardize",
            "Standardize",
            "Give every feature mean 0 and spread 1 while descending, which rounds out the bowl. "
            "Coefficients are still reported in the data's own units.",
        )
        self.auto = button("Auto", "Choose α and the iterations that converge.", self._automate)
        fields = form(("Learning rate α", self.alpha))
        fields.addRow(column(self.slider, self._limit, spacing=0))
        fields.addRow("Iterations", self.iterations)
        style_as_card(
            self,
            column(
                label("DESCENT", "heading"),
                fields,
                row(self.standardize, None, self.auto),
                self._more(),
            ),
        )
        session.state_changed.connect(self._show_state)

    def _more(self) -> Fold:
        options = [("Automatic", AUTO), *((each.label, name) for name, each in OPTIMIZERS.items())]
        self.optimizer = self._controls.choice(
            "optimizer",
            "Optimizer",
            "The update rule. Automatic is plain descent, unless only momentum can converge.",
            options,
            resets=("momentum",),
        )
        self.momentum = self._controls.field(
            "momentum",
            "Momentum β",
            "The share of the last step that carries on into the next. For momentum only.",
            parse_number,
            lambda: f"auto: {number(p.beta)}" if (p := self._plan) and p.beta else "not used",
        )
        self.intercept = self._controls.check(
            "intercept", "Fit an intercept", "Without b, the fit passes through the origin."
        )
        fields = form(("Optimizer", self.optimizer), ("Momentum β", self.momentum))
        self.more = Fold(
            "More", "The optimizer and the intercept.", holding(column(fields, self.intercept))
        )
        return self.more

    @property
    def _plan(self) -> Plan | None:
        return self._session.frame.stage.run.plan if self._session.frame else None

    def _show_state(self) -> None:
        session = self._session
        self.setEnabled(not session.is_opening)
        if not session.frame:
            return
        run, descent = session.frame.stage.run, session.settings.descent
        if not self.slider.isSliderDown():  # the scale must not shift under the user's hand
            self._lowest = math.log10(run.alpha_limit) - _DECADES_BELOW
        alpha = run.plan.alpha if descent.alpha == AUTO else descent.alpha
        self.slider.show_share(self._share_of(alpha))
        self.slider.mark_danger(self._share_of(run.alpha_limit))
        self._limit.setText(f"unstable above {number(run.alpha_limit)}")
        self.momentum.setEnabled(run.plan.optimizer.has_beta)
        self.auto.setEnabled((descent.alpha, descent.iterations) != (AUTO, AUTO))

    def _share_of(self, alpha: float) -> float:
        return (math.log10(alpha) - self._lowest) / (_DECADES_BELOW + _DECADES_ABOVE)

    def _slide(self, share: float) -> None:
        alpha = 10 ** (self._lowest + share * (_DECADES_BELOW + _DECADES_ABOVE))
        self._session.change("descent", alpha=float(f"{alpha:.3g}"))

    def _automate(self) -> None:
        self._session.change("descent", alpha=AUTO, iterations=AUTO, momentum=AUTO)
