"""What the export dialog lists."""

from dataclasses import dataclass
from enum import Enum, auto

from gd_visualizer.common.messages import for_window
from gd_visualizer.model.exports import CLIPBOARD, FORMATS


class Kind(Enum):
    FILE = auto()
    CLIPBOARD = auto()
    FIGURE = auto()
    HISTORY = auto()


@dataclass(frozen=True)
class Offer:
    kind: Kind
    label: str
    ending: str = ""
    key: str = ""  # in CLIPBOARD


OFFERS = {
    "MODEL": [
        Offer(Kind.FILE, f"{for_window(each.label)} ({end})", end) for end, each in FORMATS.items()
    ],
    "CLIPBOARD": [Offer(Kind.CLIPBOARD, for_window(f.label), key=k) for k, f in CLIPBOARD.items()],
    "FIGURES": [
        Offer(Kind.FIGURE, "Picture (.png)", ".png"),
        Offer(Kind.FIGURE, "Drawing (.svg)", ".svg"),
        Offer(Kind.FIGURE, "Animation (.gif)", ".gif"),
        Offer(Kind.HISTORY, "Cost history (.csv)", ".csv"),
    ],
}
