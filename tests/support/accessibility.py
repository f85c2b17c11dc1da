"""Reads an application's widgets through AT-SPI, as a screen reader does."""

import functools
from collections.abc import Iterator
from typing import Any


@functools.cache
def load_atspi() -> Any:
    import gi
    gi.require_version("Atspi", "2.0")
    from gi.repository import Atspi, GLib
    # G_DEBUG is meant for the application. libatspi logs a warning for any application that is still starting.
    GLib.log_set_always_fatal(GLib.LogLevelFlags.LEVEL_ERROR)
    return Atspi


def _get_extents(node: Any) -> tuple[int, int, int, int] | None:
    """Returns None if `node` is not a widget (a GtkStackPage, say). Querying its interfaces is ten times slower."""
    from gi.repository import GLib
    try:
        extents = node.get_extents(load_atspi().CoordType.WINDOW)
    except GLib.Error:
        return None
    return extents.x, extents.y, extents.width, extents.height


def _is_shown(node: Any) -> bool:
    box = _get_extents(node)
    return box is None or box[2] > 0


class Widget:
    """The accessible object of a widget."""

    def __init__(self, node: Any) -> None:
        self.node = node
        self.name: str = node.get_name()
        self.role: str = node.get_role_name()

    @property
    def description(self) -> str:
        return str(self.node.get_description())

    @property
    def box(self) -> tuple[int, int, int, int]:
        """The x, y, width and height, relative to the widget's window."""
        return _get_extents(self.node) or (0, 0, 0, 0)

    def has_state(self, name: str) -> bool:
        """`name` is a member of Atspi.StateType, such as "FOCUSED"."""
        return bool(self.node.get_state_set().contains(getattr(load_atspi().StateType, name)))

    def iter_children(self, reverse: bool = False) -> Iterator["Widget"]:
        """Skips widgets of zero width, such as the pages of a GtkStack that were never shown."""
        indices = range(self.node.get_child_count())
        for index in reversed(indices) if reverse else indices:
            node = self.node.get_child_at_index(index)
            if node and _is_shown(node):
                yield Widget(node)

    def iter_descendants(self, reverse: bool = False) -> Iterator["Widget"]:
        for child in self.iter_children(reverse):
            yield child
            yield from child.iter_descendants(reverse)

    def get_labels(self) -> list[str]:
        return [
            widget.name for widget in self.iter_descendants() if widget.role == "label" and widget.name != "GtkLabel"]


def find_application(pid: int) -> Widget | None:
    """Returns the root object of the process `pid`, or None if it has not registered yet."""
    desktop = load_atspi().get_desktop(0)
    for index in range(desktop.get_child_count()):
        node = desktop.get_child_at_index(index)
        if node and node.get_process_id() == pid:
            node.set_cache_mask(load_atspi().Cache.NONE)
            return Widget(node)
    return None
