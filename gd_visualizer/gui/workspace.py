"""The middle of the window: the panes with their views, and the transport."""

import math

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTabWidget, QWidget

from gd_visualizer.common.messages import gettext
from gd_visualizer.gui.actions import Actions
from gd_visualizer.gui.panels.transport import Transport
from gd_visualizer.gui.views.alpha_map import AlphaMapPlot
from gd_visualizer.gui.views.base import View, ViewContext
from gd_visualizer.gui.views.cost import CostPlot
from gd_visualizer.gui.views.fit import FitPlot
from gd_visualizer.gui.views.landscape import LandscapePlot
from gd_visualizer.gui.views.predicted import PredictedPlot
from gd_visualizer.gui.views.residuals import ResidualsPlot
from gd_visualizer.gui.views.step import StepView
from gd_visualizer.gui.views.sweep import SweepPlot
from gd_visualizer.gui.views.weights import WeightsPlot
from gd_visualizer.gui.widgets.basics import GAP, card, column, holding, splitter, tooltip
from gd_visualizer.model.layout import Layout, Pane

VIEWS: tuple[type[View], ...] = (
    CostPlot,
    PredictedPlot,
    LandscapePlot,
    FitPlot,
    AlphaMapPlot,
    SweepPlot,
    WeightsPlot,
    ResidualsPlot,
    StepView,
)


class TabbedPane(QTabWidget):
    """Each view is built when it is first shown."""

    def __init__(self, context: ViewContext) -> None:
        super().__init__(documentMode=True)
        self.tabBar().setDrawBase(False)
        self.setAccessibleName(gettext("Views"))
        self._context, self._kinds = context, [kind for kind in VIEWS if kind.is_in_tab]
        self.built: dict[str, View] = {}
        for kind in self._kinds:
            page = column()
            page.setContentsMargins(0, 4, 0, 0)
            self.setTabToolTip(self.addTab(holding(page), kind.title), tooltip(kind.explanation))
        self.currentChanged.connect(self._build)
        self._build(0)

    @property
    def current(self) -> View:
        return self.built[self._kinds[self.currentIndex()].id]

    def open_tab(self, view_id: str) -> None:
        for index, kind in enumerate(self._kinds):
            if kind.id == view_id:
                self.setCurrentIndex(index)

    def _build(self, index: int) -> None:
        kind, page = self._kinds[index], self.widget(index)
        if kind.id not in self.built and page and (layout := page.layout()):
            self.built[kind.id] = view = kind(self._context)
            layout.addWidget(view)
            view.show()  # now, so that it is drawn by the time this returns
            layout.activate()


class Workspace(QWidget):
    def __init__(self, context: ViewContext, actions: Actions) -> None:
        super().__init__()
        self._session = context.session
        self.cost, self.predicted = CostPlot(context), PredictedPlot(context)
        self.views = TabbedPane(context)
        self.transport = Transport(context.session, context.theme, actions)
        live = {card(column(self.cost)): 1100, card(column(self.predicted)): 1000}
        top = splitter("main-live", Qt.Orientation.Horizontal, live)
        heights = {top: 1000, card(column(self.views)): 1150}
        panes = splitter("main-plots", Qt.Orientation.Vertical, heights)
        self.setLayout(column((panes, 1), self.transport, spacing=GAP))

    def show_view(self, view_id: str) -> View | None:
        """Bring a view into sight. Only then is it up to date, with its lists filled."""
        self.views.open_tab(view_id)
        in_sight = self.cost, self.predicted, self.views.current
        return next((view for view in in_sight if view.id == view_id), None)

    @property
    def record(self) -> Layout:
        live = (Pane(view.id, {view.id: view.options}) for view in (self.cost, self.predicted))
        tabs = {view.id: view.options for view in self.views.built.values()}
        speed = self._session.speed if self._session.speed < math.inf else None
        return Layout((*live, Pane(self.views.current.id, tabs)), speed)

    def restore(self, layout: Layout) -> None:
        for pane in layout.panes:
            for view_id, options in pane.options.items():
                if view := self.show_view(view_id):
                    view.restore(options)
            self.show_view(pane.view)
        self.transport.speed.choose(math.inf if layout.speed is None else layout.speed)
