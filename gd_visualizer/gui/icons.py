"""Icons, drawn in the theme's colours."""

from PySide6.QtCore import QByteArray
from PySide6.QtGui import QIcon, QPixmap

_ICON_PATHS = {
    "play": "M4 2.5v11l9.5-5.5z",
    "pause": "M3.5 3h3v10h-3zM9.5 3h3v10h-3z",
    "step": "M3 3v10l7.5-5zM11 3h2v10h-2z",
    "back": "M13 3v10l-7.5-5zM3 3h2v10h-2z",
    "stop": "M3.5 3.5h9v9h-9z",
    "reset": "M8 2.5a5.5 5.5 0 1 1-5.4 6.5h1.85A3.7 3.7 0 1 0 8 4.3v2.2L4 3.4 8 .3z",
    "enlarge": "M9 3h4v4h-1.3V4.3H9zM3 9h1.3v2.7H7V13H3z",
    "restore": "M9 3h1.3v2.7H13V7H9zM3 9h4v4H5.7v-2.7H3z",
    "settings": "M1 2.5h14v11H1zM6 3.7v8.6h7.8V3.7z",
    "model": "M1 2.5h14v11H1zM2.2 3.7v8.6H10V3.7z",
}


def draw_icon(name: str, colour: str, disabled_colour: str) -> QIcon:
    made = QIcon()
    for mode, fill in ((QIcon.Mode.Normal, colour), (QIcon.Mode.Disabled, disabled_colour)):
        svg = (
            '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16" width="48" height="48">'
            f'<path d="{_ICON_PATHS[name]}" fill="{fill}"/></svg>'
        )
        pixmap = QPixmap()
        pixmap.loadFromData(QByteArray(svg.encode()))
        made.addPixmap(pixmap, mode)
    return made
