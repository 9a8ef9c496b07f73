"""Keeps the tab order in reading order. Qt puts a widget that is made late at the end, wherever it stands."""

import functools
from collections.abc import Iterable, Iterator

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QScrollArea, QSplitter, QTabWidget, QWidget


def tab_from(first: QWidget, parts: Iterable[QWidget]) -> None:
    """Sets the tab order from `first` through each part and the controls in it."""
    last = first
    for part in parts:
        for widget in (part, *part.findChildren(QWidget)):
            if widget.focusPolicy() & Qt.FocusPolicy.TabFocus and not widget.focusProxy():
                QWidget.setTabOrder(last, widget)
                last = widget


def tab_in_reading_order(root: QWidget, forwards: bool) -> bool:
    """Moves the focus to the next control as they stand. Returns False if it is on none of them."""
    present = root.focusWidget()
    if present is None or not present.isVisible() or present not in (controls := list(_controls(root))):
        return False
    following = controls[(controls.index(present) + (1 if forwards else -1)) % len(controls)]
    following.setFocus(Qt.FocusReason.TabFocusReason if forwards else Qt.FocusReason.BacktabFocusReason)
    for area in root.findChildren(QScrollArea):
        if area.isAncestorOf(following):
            area.ensureWidgetVisible(following)
    return True


def _controls(parent: QWidget) -> Iterator[QWidget]:
    parts = [each for each in parent.children() if isinstance(each, QWidget) and each.isVisible()]
    if parent.layout() is not None or isinstance(parent, QSplitter | QTabWidget):
        parts.sort(key=functools.cmp_to_key(_reading_order))
    for part in parts:
        if part.isWindow() or not part.isEnabled():
            continue
        if part.focusPolicy() & Qt.FocusPolicy.TabFocus and not part.focusProxy():
            yield part
        yield from _controls(part)


def _reading_order(one: QWidget, other: QWidget) -> int:
    are_side_by_side = one.y() < other.geometry().bottom() and other.y() < one.geometry().bottom()
    return one.x() - other.x() if are_side_by_side else one.y() - other.y()
