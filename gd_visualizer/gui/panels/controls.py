"""Controls that are each tied to one setting."""

from collections.abc import Callable, Iterable

from PySide6.QtWidgets import QCheckBox, QWidget

from gd_visualizer.common.messages import ngettext
from gd_visualizer.gui.state.session import Session
from gd_visualizer.gui.widgets.basics import Choice, button, column, described
from gd_visualizer.gui.widgets.field import Field
from gd_visualizer.settings import Settings


class Controls:
    """Makes controls for one group of settings, such as "descent", and keeps them current."""

    def __init__(self, session: Session, group: str) -> None:
        self._session, self._group = session, group
        self._keys: list[str] = []

    def fold(self, title: str, tip: str, body: QWidget) -> "Fold":
        """Hides the controls made so far, and tells how many of them are not at their defaults."""
        fold, session = Fold(title, tip, body), self._session

        def tally() -> None:
            group = getattr(session.settings, self._group)
            fold.show_changed(sum(getattr(group, key) != self._default(key) for key in self._keys))

        session.state_changed.connect(tally)
        return fold

    def _tie(
        self, key: str, show: Callable[..., object], resets: Iterable[str] = ()
    ) -> Callable[[object], None]:
        session, group = self._session, self._group
        self._keys.append(key)
        session.state_changed.connect(lambda: show(getattr(getattr(session.settings, group), key)))
        defaults = {other: self._default(other) for other in resets}
        return lambda value: session.change(group, **defaults, **{key: value})

    def _default(self, key: str) -> object:
        return getattr(getattr(Settings(), self._group), key)

    def field(
        self,
        key: str,
        name: str,
        tip: str,
        parse: Callable[[str], object],
        hint: Callable[[], str] = str,
    ) -> Field:
        """A blank field stands for the default; `hint` says what that comes to."""
        field = Field(parse, empty=self._default(key))
        field.committed.connect(self._tie(key, lambda value: field.show_value(value, hint())))
        field.refused.connect(self._session.complain)
        return described(field, name, tip)

    def choice(
        self,
        key: str,
        name: str,
        tip: str,
        options: Iterable[tuple[str, object]],
        resets: Iterable[str] = (),
    ) -> Choice:
        """A choice puts the settings named in `resets` back to their defaults."""
        choice = Choice(options)
        choice.on_chosen(self._tie(key, choice.show_value, resets))
        return described(choice, name, tip)

    def check(self, key: str, name: str, tip: str) -> QCheckBox:
        box = QCheckBox(name)
        box.clicked[bool].connect(self._tie(key, box.setChecked))  # type: ignore[index]
        return described(box, name, tip)


class Fold(QWidget):
    """Controls that stay out of sight until they are asked for."""

    def __init__(self, title: str, tip: str, body: QWidget) -> None:
        super().__init__()
        self._title, self._body, self._changed = title, body, 0
        self.switch = button(title, tip, lambda: self.set_open(body.isHidden()), "quiet")
        self.switch.setStyleSheet("text-align: left")
        self.setLayout(column(self.switch, body, spacing=4))
        self.set_open(False)

    def set_open(self, is_open: bool) -> None:
        self._body.setVisible(is_open)
        form = ngettext("{title} ({count} changed)", "{title} ({count} changed)", self._changed)
        text = form.format(title=self._title, count=self._changed) if self._changed else self._title
        self.switch.setText(f"{'▾' if is_open else '▸'} {text}")

    def show_changed(self, changed: int) -> None:
        if changed != self._changed:
            self._changed = changed
            self.set_open(not self._body.isHidden())
