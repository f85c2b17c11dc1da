"""The actions that a running application exports on the session bus."""

import contextlib
import os
from typing import Any

from support.waiting import TIMEOUT_SECONDS, wait_until

APPLICATION_PATH = "/org/emberglass/Emberglass"
WINDOW_PATH = f"{APPLICATION_PATH}/window/1"


class Actions:
    """A connection to the process `pid`, which need not own the application's well-known bus name."""

    def __init__(self, pid: int) -> None:
        from gi.repository import Gio
        flags = Gio.DBusConnectionFlags.AUTHENTICATION_CLIENT | Gio.DBusConnectionFlags.MESSAGE_BUS_CONNECTION
        self._bus = Gio.DBusConnection.new_for_address_sync(os.environ["DBUS_SESSION_BUS_ADDRESS"], flags)
        self._bus_name = wait_until(lambda: self._find_bus_name(pid), f"process {pid} on the session bus")

    def _call(self, name: str, path: str, interface: str, method: str, signature: str, *arguments: object) -> Any:
        from gi.repository import GLib
        return self._bus.call_sync(name, path, interface, method, GLib.Variant(f"({signature})", arguments), None, 0,
                                   int(1000 * TIMEOUT_SECONDS)).unpack()

    def _find_bus_name(self, pid: int) -> str | None:
        from gi.repository import GLib
        daemon = "org.freedesktop.DBus", "/", "org.freedesktop.DBus"
        for name in self._call(*daemon, "ListNames", "")[0]:
            with contextlib.suppress(GLib.Error):  # The name's owner may have disconnected.
                if self._call(*daemon, "GetConnectionUnixProcessID", "s", name) == (pid,):
                    return str(name)
        return None

    def activate(self, path: str, action: str, *parameters: object) -> None:
        """Returns after the handler of `action` has run. `parameters` is empty or one GLib.Variant."""
        self._call(self._bus_name, path, "org.gtk.Actions", "Activate", "sava{sv}", action, parameters, {})

    def get_state(self, path: str, action: str) -> Any:
        ((_, _, (state,)),) = self._call(self._bus_name, path, "org.gtk.Actions", "Describe", "s", action)
        return state
