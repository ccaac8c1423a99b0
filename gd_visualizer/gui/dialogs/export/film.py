"""Photograph a run, one frame at each turn of the event loop, so that the window stays alive."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QObject, QTimer
from PySide6.QtGui import QImage

from gd_visualizer.gui.dialogs.export.figures import PANEL, image_of, provenance
from gd_visualizer.gui.plots.plot import Plot
from gd_visualizer.gui.state.playback import iteration_at
from gd_visualizer.gui.state.scene import Frame, frame_at

_FRAMES = 50


class Film(QObject):
    def __init__(
        self,
        plots: Sequence[Plot],
        frame: Frame,
        name: str,
        done: Callable[[list[QImage]], object],
    ) -> None:
        """From the start to `frame`; or, if that is the start, as far as the run is known."""
        super().__init__(plots[0])
        self._plots, self._stage, self._name, self._done = plots, frame.stage, name, done
        last = frame.iteration or frame.stage.reached
        shares = (index / _FRAMES for index in range(_FRAMES + 1))
        self._iterations = sorted({iteration_at(share, last) for share in shares})
        self._images: list[QImage] = []
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._shoot)
        self._timer.start(0)

    def _shoot(self) -> None:
        try:
            frame = frame_at(self._stage, self._iterations[len(self._images)], judged=False)
            for plot in self._plots:
                plot.draw(frame)
            self._images.append(image_of(self._plots, provenance(frame, self._name), PANEL))
        except Exception:
            self.deleteLater()
            raise
        if len(self._images) < len(self._iterations):
            self._timer.start(0)
            return
        for plot in self._plots:
            plot.redraw()
        self.deleteLater()
        self._done(self._images)
