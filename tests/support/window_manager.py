"""Configures Openbox for tests, and synchronizes with it."""

import ctypes
import functools
import os

from support.waiting import wait_until

# Without bindings Openbox grabs no button or key, so the X server delivers input directly to the application.
OPENBOX_CONFIGURATION = """<openbox_config xmlns="http://openbox.org/3.4/rc">
  <mouse/><keyboard/><placement><center>yes</center></placement>
</openbox_config>
"""

_PROPERTY_NOTIFY, _CLIENT_MESSAGE = 28, 33
_SUBSTRUCTURE_REDIRECT_MASK, _PROPERTY_CHANGE_MASK = 1 << 20, 1 << 22


class _ClientMessage(ctypes.Structure):
    """XClientMessageEvent, padded to at least the size of XEvent."""
    _fields_ = [("type", ctypes.c_int), ("serial", ctypes.c_ulong), ("send_event", ctypes.c_int),
                ("display", ctypes.c_void_p), ("window", ctypes.c_ulong), ("message_type", ctypes.c_ulong),
                ("format", ctypes.c_int), ("data", ctypes.c_long * 24)]


@functools.cache
def _load_xlib() -> ctypes.CDLL:
    xlib = ctypes.CDLL("libX11.so.6")
    xlib.XOpenDisplay.restype = ctypes.c_void_p
    for function in xlib.XDefaultRootWindow, xlib.XCreateSimpleWindow, xlib.XInternAtom:
        function.restype = ctypes.c_ulong
    return xlib


def sync_window_manager() -> None:
    """Returns once the window manager has handled every earlier event, such as a dialog's mapping or unmapping.

    It handles events in order, and answers _NET_REQUEST_FRAME_EXTENTS by setting a property on the window."""
    xlib = _load_xlib()
    display = ctypes.c_void_p(xlib.XOpenDisplay(os.environ["DISPLAY"].encode()))
    assert display, "cannot connect to the X server"
    try:
        root = ctypes.c_ulong(xlib.XDefaultRootWindow(display))
        pixel = ctypes.c_ulong(0)
        window = ctypes.c_ulong(xlib.XCreateSimpleWindow(display, root, 0, 0, 1, 1, 0, pixel, pixel))
        xlib.XSelectInput(display, window, ctypes.c_long(_PROPERTY_CHANGE_MASK))
        event = _ClientMessage(type=_CLIENT_MESSAGE, window=window, format=32,
                               message_type=xlib.XInternAtom(display, b"_NET_REQUEST_FRAME_EXTENTS", False))
        xlib.XSendEvent(display, root, False, ctypes.c_long(_SUBSTRUCTURE_REDIRECT_MASK), ctypes.byref(event))
        wait_until(lambda: xlib.XCheckTypedWindowEvent(display, window, _PROPERTY_NOTIFY, ctypes.byref(event)),
                   "the window manager's reply")
    finally:
        xlib.XCloseDisplay(display)
