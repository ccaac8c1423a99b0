"""The tabs under the live plots. Each view is built when it is first shown."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtWidgets import QTabWidget

from gd_visualizer.gui.plots.plot import Plot
from gd_visualizer.gui.state.edit_history import EditHistory
from gd_visualizer.gui.state.session import Session
from gd_visualizer.gui.theme import Theme
from gd_visualizer.gui.views.alpha_map import AlphaMapPlot
from gd_visualizer.gui.views.fit import FitPlot
from gd_visualizer.gui.views.landscape import LandscapePlot
from gd_visualizer.gui.views.residuals import ResidualsPlot
from gd_visualizer.gui.views.step import StepView
from gd_visualizer.gui.views.sweep import SweepPlot
from gd_visualizer.gui.views.weights import WeightsPlot
from gd_visualizer.gui.widgets.basics import column, holding, tooltip


class Views(QTabWidget):
    def __init__(self, session: Session, theme: Theme, edit_history: EditHistory) -> None:
        super().__init__(documentMode=True)
        self.tabBar().setDrawBase(False)
        self.setAccessibleName("Views")
        self._makers: list[Callable[[], Any]] = []
        self.made: dict[int, Any] = {}
        views: tuple[tuple[Any, ...], ...] = (
            (LandscapePlot, theme, edit_history),
            (FitPlot, theme, edit_history),
            (AlphaMapPlot, theme, edit_history),
            (SweepPlot, theme),
            (WeightsPlot, theme),
            (ResidualsPlot, theme),
            (StepView, edit_history),
        )
        for kind, *needs in views:
            page = column()
            page.setContentsMargins(0, 4, 0, 0)
            self.setTabToolTip(self.addTab(holding(page), kind.title), tooltip(kind.explanation))
            self._makers.append(partial(kind, session, *needs))
        self.plot_titles = [kind.title for kind, *_ in views if issubclass(kind, Plot)]
        self.currentChanged.connect(self._build)
        self._build(0)

    @property
    def current(self) -> Any:
        return self.made[self.currentIndex()]

    def open_tab(self, title: str) -> None:
        for index in range(self.count()):
            if self.tabText(index) == title:
                self.setCurrentIndex(index)

    def _build(self, index: int) -> None:
        page = self.widget(index)
        if index not in self.made and page and (layout := page.layout()):
            self.made[index] = self._makers[index]()
            layout.addWidget(self.made[index])
            self.made[index].show()  # now, so that it is drawn by the time this returns
            layout.activate()
