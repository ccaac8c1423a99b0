"""Plots as PNG, SVG and animated GIF, at a size that suits a slide whatever the window's."""

import io
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from PySide6.QtCore import QBuffer, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QWidget

from gd_visualizer.common.messages import gettext
from gd_visualizer.common.types import Progress
from gd_visualizer.common.wording import number
from gd_visualizer.gui.panels.status import STATUS_WORDS
from gd_visualizer.gui.plots.painting import paint_key, translucent
from gd_visualizer.gui.plots.plot import Plot
from gd_visualizer.gui.state.clock import iteration_at
from gd_visualizer.gui.state.events import Command
from gd_visualizer.gui.state.snapshots import Frame

FIGURE, PANEL = QSize(720, 450), QSize(480, 380)
_MARGIN, _LINE = 12, 22
_FRAME_MS, _LAST_FRAME_MS = 90, 1800


def provenance(frame: Frame, name: str) -> str:
    """Which data, run and iteration a figure shows."""
    step = gettext("iteration {iteration:,}, {status}").format(
        iteration=frame.iteration, status=STATUS_WORDS[frame.status]
    )
    parts = [frame.dataset.table.name, name, step]
    if held := frame.validation_metrics:
        parts.append(gettext("validation RMSE {error}").format(error=number(held.rmse)))
    return "; ".join(parts)


def image_of(plots: Sequence[Plot], footer: str, size: QSize, scale: float = 1) -> QImage:
    """The plots side by side, each of `size`."""
    image = QImage(
        QSize(size.width() * len(plots), size.height()) * scale, QImage.Format.Format_RGB888
    )
    image.setDevicePixelRatio(scale)
    with QPainter(image) as painter:
        _paint(painter, plots, footer, size)
    return image


def png(plot: Plot, footer: str) -> bytes:
    buffer = QBuffer()
    image_of([plot], footer, FIGURE, scale=3).save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())


def svg(plot: Plot, footer: str) -> bytes:
    # pyqtgraph's own SVG exporter fails on this Qt. Version 1.1 is the one that can clip.
    buffer, generator = QBuffer(), QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
    generator.setOutputDevice(buffer)
    generator.setResolution(plot.logicalDpiX())
    generator.setSize(FIGURE)
    generator.setViewBox(QRect(0, 0, FIGURE.width(), FIGURE.height()))
    generator.setTitle(plot.title)
    generator.setDescription(gettext("Made with GD Visualizer"))
    with QPainter(generator) as painter:
        _paint(painter, [plot], footer, FIGURE)
    return bytes(buffer.data().data())


_FRAMES = 50


def record(
    plots: Sequence[Plot],
    end: Frame,
    name: str,
    done: Callable[[list[QImage]], object],
    progress: Progress,
) -> Iterator[Command]:
    """The job that yields commands for the GUI thread: one to draw each frame, and then `done`.

    It goes from the start to `end`; or, if that is the start, as far as the run is known.
    """
    images: list[QImage] = []

    def draw(frame: Frame) -> None:
        for plot in plots:
            plot.draw(frame)
        images.append(image_of(plots, provenance(frame, name), PANEL))

    last = end.iteration or end.run.reached
    iterations = sorted({iteration_at(index / _FRAMES, last) for index in range(_FRAMES + 1)})
    for iteration in iterations:
        yield partial(draw, end.run.frame_at(iteration, judged=False))
    yield from (plot.redraw for plot in plots)
    yield partial(done, images)


def gif(images: Sequence[QImage]) -> bytes:
    from PIL import Image

    def picture(image: QImage) -> Image.Image:
        size = image.width(), image.height()
        return Image.frombytes("RGB", size, image.constBits(), "raw", "RGB", image.bytesPerLine())

    pictures = [picture(image) for image in images]
    # One palette for all keeps still parts from shimmering, and lets only changes be stored.
    palette = pictures[len(pictures) // 2].quantize(255, Image.Quantize.MAXCOVERAGE)
    first, *rest = (each.quantize(palette=palette, dither=Image.Dither.NONE) for each in pictures)
    durations = [_FRAME_MS] * len(rest) + [_LAST_FRAME_MS]
    buffer = io.BytesIO()
    first.save(buffer, "GIF", save_all=True, append_images=rest, duration=durations, loop=0)
    return buffer.getvalue()


def _paint(painter: QPainter, plots: Sequence[Plot], footer: str, size: QSize) -> None:
    colours, width = plots[0].colours, size.width() - 2 * _MARGIN
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.fillRect(0, 0, size.width() * len(plots), size.height(), QColor(colours.surface))

    def write(text: str, box: QRectF, *, is_title: bool = False, at_right: bool = False) -> None:
        font = plots[0].font()
        font.setBold(is_title)
        painter.setFont(font)
        painter.setPen(QColor(colours.text if is_title else colours.muted))
        text = painter.fontMetrics().elidedText(
            text, Qt.TextElideMode.ElideMiddle, int(box.width())
        )
        side = Qt.AlignmentFlag.AlignRight if at_right else Qt.AlignmentFlag.AlignLeft
        painter.drawText(box, side | Qt.AlignmentFlag.AlignVCenter, text)

    for position, plot in enumerate(plots):
        left = position * size.width() + _MARGIN
        write(plot.title, QRectF(left, _MARGIN, width, _LINE), is_title=True)
        write(plot.figure_caption, QRectF(left + 130, _MARGIN, width - 130, _LINE), at_right=True)
        box = QRect(left, _MARGIN + _LINE, width, size.height() - 2 * (_MARGIN + _LINE))
        if is_one_entry := len(plot.legend) == 1:  # it names rows, and must not cover any
            paint_key(painter, QRect(left, box.top(), width, _LINE), plot.legend)
            box.setTop(box.top() + _LINE)
        with _resized(plot.picture, box.size()):
            painter.save()
            painter.translate(box.topLeft())
            plot.paint_picture(painter)
            painter.restore()
        if not is_one_entry:
            _paint_legend(painter, plot, box)
    foot = size.height() - _MARGIN - _LINE
    write(footer, QRectF(_MARGIN, foot, size.width() * len(plots) - 2 * _MARGIN, _LINE))


def _paint_legend(painter: QPainter, plot: Plot, box: QRect) -> None:
    painter.setFont(plot.font())
    metrics, entries = painter.fontMetrics(), plot.legend[: box.height() // _LINE - 3]
    if not entries:
        return
    texts = [
        metrics.elidedText(t, Qt.TextElideMode.ElideRight, box.width() // 3) for t, _ in entries
    ]
    width, step = max(map(metrics.horizontalAdvance, texts)) + 32, metrics.height() + 2
    left = box.right() - width - 14
    card = QRectF(left, box.top() + 12, width, step * len(texts) + 8)
    painter.fillRect(card, translucent(plot.colours.surface, 0.85))
    painter.setPen(QColor(plot.colours.text))
    for place, (text, (_, colour)) in enumerate(zip(texts, entries, strict=True)):
        line = QRectF(card.left() + 26, card.top() + 4 + step * place, width, step)
        painter.fillRect(QRectF(card.left() + 6, line.center().y() - 2, 14, 4), QColor(colour))
        painter.drawText(line, Qt.AlignmentFlag.AlignVCenter, text)


@contextmanager
def _resized(widget: QWidget, size: QSize) -> Iterator[None]:
    """The window is not painted in between, so nothing flickers."""
    before = widget.size()
    widget.resize(size)
    try:
        yield
    finally:
        widget.resize(before)
