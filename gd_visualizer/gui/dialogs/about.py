"""The product in a few lines."""

from importlib.metadata import version

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget

from gd_visualizer.common.messages import gettext

_TEXT = gettext("""<h3>GD Visualizer {version}</h3>
<p>Fits h(x) = b + w·x by gradient descent.</p>
<p>The cost is J = (1/2m) Σ (h(xᵢ) − yᵢ)², and each step is θ ← θ − α∇J, from θ = 0.</p>
<p>Open a table or generate one, set α and the iterations, and press Run. The bar along the
bottom says how the run went and offers a remedy. Hover over a control to learn what it does.
In a plot, scroll to zoom, drag to pan and double-click to reset.</p>""")


def show_about(parent: QWidget) -> None:
    text = _TEXT.format(version=version("gd-visualizer"))
    box = QMessageBox(QMessageBox.Icon.NoIcon, gettext("About GD Visualizer"), text, parent=parent)
    box.setIconPixmap(parent.windowIcon().pixmap(56, 56))
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.open()
