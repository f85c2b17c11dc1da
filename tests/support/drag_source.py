"""A second application, from whose window files can be dragged. Usage: drag_source.py FILE...

Prints `painted`, `pressed` and `dragging` as it reaches each state."""

import sys
from pathlib import Path

import gi

gi.require_version("Gtk", "4.0")
from gi.repository import Gdk, GLib, Gtk  # noqa: E402

DRAG_DELAY_MS = 150  # GtkDragSource ignores motion for 100 ms after the press.


def print_state(state: str) -> None:
    print(state, flush=True)


uris = "".join(Path(path).as_uri() + "\r\n" for path in sys.argv[1:]).encode()
source = Gtk.DragSource(actions=Gdk.DragAction.COPY,
                        content=Gdk.ContentProvider.new_for_bytes("text/uri-list", GLib.Bytes(uris)))
source.connect_after("begin", lambda *_: GLib.timeout_add(DRAG_DELAY_MS, print_state, "pressed"))
source.connect("drag-begin", lambda *_: GLib.idle_add(print_state, "dragging"))
window = Gtk.Window(title="Drag source", default_width=200, default_height=200, child=Gtk.Label(label="files"))
window.get_child().add_controller(source)
window.present()
window.get_frame_clock().connect("after-paint", lambda *_: print_state("painted"))
GLib.MainLoop().run()
