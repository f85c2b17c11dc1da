"""A private X server and session bus, and the application on them, driven with real pointer and key events.

Each method of App that sends input does so once, and returns when the application has painted the result."""

import contextlib
import itertools
import math
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from support.accessibility import Widget, find_application, load_atspi
from support.actions import APPLICATION_PATH, WINDOW_PATH, Actions
from support.cli import BUILD
from support.requirements import require, require_tools
from support.waiting import TIMEOUT_SECONDS, wait_until
from support.window_manager import OPENBOX_CONFIGURATION, sync_window_manager

APP = BUILD / "src" / "emberglass"
BORDER_WIDTH = 5  # Without a compositor, GTK draws a border around each window.
MAX_TOAST_WIDGETS = 20  # including its ancestors
DOUBLE_CLICK_DISTANCE = 8
DOUBLE_CLICK_SECONDS = 2  # longer than GTK's default, so that a slow frame cannot split a double click

# A blinking cursor is an animation, and would keep the application busy.
GTK_SETTINGS = f"""[Settings]
gtk-enable-animations=false
gtk-cursor-blink=false
gtk-double-click-time={1000 * DOUBLE_CLICK_SECONDS}
gtk-font-name=Cantarell 11
"""


def run_xdotool(*arguments: object) -> str:
    return subprocess.run(["xdotool", *map(str, arguments)], capture_output=True, text=True,
                          timeout=TIMEOUT_SECONDS).stdout


@contextlib.contextmanager
def run_in_background(*command: object, **options: Any) -> Iterator[subprocess.Popen[str]]:
    with subprocess.Popen(list(map(str, command)), text=True, **options) as process:
        try:
            yield process
        finally:
            process.terminate()
            try:
                process.wait(5)
            except subprocess.TimeoutExpired:
                process.kill()


@contextlib.contextmanager
def start_desktop(size: str = "1600x1000") -> Iterator[None]:
    """Sets the environment of this process, since the accessibility library reads it."""
    require_tools("Xvfb", "xdotool", "openbox", "dbus-daemon")
    require(APP.exists(), "the window to be built")
    quiet: dict[str, Any] = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with contextlib.ExitStack() as stack:
        directory = stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
        server = stack.enter_context(
            run_in_background("Xvfb", "-displayfd", 1, "-screen", 0, f"{size}x24", "-nolisten", "tcp", "-noreset",
                              **quiet))
        assert server.stdout
        os.environ.update(DISPLAY=":" + server.stdout.readline().strip(), XDG_RUNTIME_DIR=directory, GDK_BACKEND="x11",
                          GSK_RENDERER="cairo", GDK_DEBUG="gl-disable", GIO_USE_VFS="local", GTK_USE_PORTAL="0",
                          GSETTINGS_BACKEND="keyfile", ADW_DISABLE_PORTAL="1")
        lenient = {name: value for name, value in os.environ.items() if name != "G_DEBUG"}
        bus = stack.enter_context(
            run_in_background("dbus-daemon", "--session", "--nofork", "--print-address", env=lenient, **quiet))
        assert bus.stdout
        os.environ["DBUS_SESSION_BUS_ADDRESS"] = bus.stdout.readline().strip()
        Path(directory, "openbox.xml").write_text(OPENBOX_CONFIGURATION)
        stack.enter_context(run_in_background("openbox", "--config-file", f"{directory}/openbox.xml", "--startup",
                                              f"touch {directory}/ready", env=lenient, **quiet))
        wait_until(Path(directory, "ready").exists, "the window manager")
        yield


def find_window(*criteria: object) -> str:
    """Returns the id of a visible window that matches xdotool's search `criteria`, or "" if there is none."""
    return run_xdotool("search", "--onlyvisible", *criteria).partition("\n")[0]


class App:
    def __init__(self, process: subprocess.Popen[str], directory: Path) -> None:
        self.process = process
        self.directory = directory
        self.waits_for_idle = True
        self._last_click_position = 0.0, 0.0
        self._double_click_deadline = 0.0
        self.window = wait_until(lambda: self._assert_running() or find_window("--pid", process.pid), "the window")
        self.actions = Actions(process.pid)
        run_xdotool("windowmove", "--sync", self.window, 0, 0, "windowactivate", "--sync", self.window)

    def _assert_running(self) -> None:
        assert self.process.poll() is None, self.stderr_text

    @property
    def stderr_text(self) -> str:
        return (self.directory / "stderr").read_text()

    @property
    def stdout_lines(self) -> list[str]:
        return (self.directory / "stdout").read_text().splitlines()

    @property
    def title(self) -> str:
        return run_xdotool("getwindowname", self.window).strip()

    @property
    def is_busy(self) -> bool:
        return bool(self.actions.get_state(APPLICATION_PATH, "busy"))

    def _sync_application(self) -> None:
        from gi.repository import GLib
        try:
            self.actions.activate(APPLICATION_PATH, "busy")
            wait_until(lambda: not self.is_busy, "app.busy to become false")
        except GLib.Error as error:
            raise AssertionError(f"{error.message}\n{self.stderr_text}") from None

    def wait_until_idle(self) -> None:
        """Returns when all earlier input is handled, all work is done and painted, and the focus has moved.

        When xdotool exits, the X server has queued its events for the application. Activating app.busy makes the
        application read that queue before it can report false; see src/app/document/busy.h."""
        if self.waits_for_idle:
            self._sync_application()
            sync_window_manager()
            self._sync_application()

    @contextlib.contextmanager
    def without_waiting(self) -> Iterator[None]:
        """Disables wait_until_idle(), for input that starts or interrupts work which the test keeps unfinished."""
        previous, self.waits_for_idle = self.waits_for_idle, False
        yield
        self.waits_for_idle = previous

    def wait_for_title(self, expected: str) -> None:
        wait_until(lambda: self._assert_running() or self.title == expected,
                   lambda: f"the title {expected!r}, which is {self.title!r}")
        self.wait_until_idle()

    def iter_widgets(self, reverse: bool = False) -> Iterator[Widget]:
        """Ends early if a widget is destroyed while it is read.

        No window may close meanwhile: GTK 4.8 answers a request for a window index that is no longer valid with a
        hidden window, and fails the assertion g_variant_is_object_path. For a window that closes asynchronously,
        call wait_for_title() or wait_until_closed() first."""
        from gi.repository import GLib
        self._assert_running()
        with contextlib.suppress(GLib.Error):
            if application := find_application(self.process.pid):
                yield from application.iter_descendants(reverse)

    def find(self, name: str, role: str | None = None) -> Widget:
        """Waits for a widget whose name contains `name`."""
        def probe() -> Widget | None:
            return next((widget for widget in self.iter_widgets()
                         if name in widget.name and role in (None, widget.role)), None)
        return wait_until(probe, lambda: f"{name!r} among {self.get_labels()}")

    def find_toast(self, text: str) -> Widget:
        """Waits for a toast that contains `text`. Reading the whole window can take longer than a toast is shown, so
        this reads only the last widgets, among which libadwaita puts it."""
        def probe() -> Widget | None:
            widgets = itertools.islice(self.iter_widgets(reverse=True), MAX_TOAST_WIDGETS)
            return next((widget for widget in widgets if text in widget.name), None)
        return wait_until(probe, f"a toast with {text!r}")

    def get_labels(self) -> list[str]:
        return [widget.name for widget in self.iter_widgets() if widget.role == "label"]

    def send_input(self, *xdotool_arguments: object) -> None:
        run_xdotool(*xdotool_arguments)
        self.wait_until_idle()

    def press(self, *keys: str) -> None:
        """Sends `keys` in one burst, without waiting between them."""
        self.send_input("key", "--delay", 40, *keys)

    def type(self, text: object) -> None:
        self.send_input("type", "--delay", 8, "--", text)

    def _format_motion(self, x: float, y: float, window: str | None = None) -> list[object]:
        return ["mousemove", "--window", window or self.window, round(x) + BORDER_WIDTH, round(y) + BORDER_WIDTH]

    def move_pointer(self, x: float, y: float) -> None:
        self.send_input(*self._format_motion(x, y))

    def click_at(self, x: float, y: float, button: int = 1, click_count: int = 1, window: str | None = None) -> None:
        """`x` and `y` are relative to `window`, by default the main window. Never extends an earlier click."""
        # GTK 4.8 also misses a double click that starts within the double-click time of a click elsewhere.
        if click_count > 1 or math.dist(self._last_click_position, (x, y)) <= DOUBLE_CLICK_DISTANCE:
            time.sleep(max(0, self._double_click_deadline - time.monotonic()))
        assert self.waits_for_idle, "use activate_button() while the application is busy"
        run_xdotool(*self._format_motion(x, y, window))
        self._sync_application()  # hides a tooltip that the pointer has landed on
        # After a layout, GDK queries the buttons' current state for a synthetic motion event. That cancels the click
        # if the X server has seen the release before the application has, so each press is held until it is handled.
        for index in range(click_count):
            run_xdotool(*(["mouseup", button] if index else []), "mousedown", button)
            self._sync_application()
        self.send_input("mouseup", button)
        self._last_click_position = x, y
        self._double_click_deadline = time.monotonic() + DOUBLE_CLICK_SECONDS

    def click(self, name: str, role: str | None = None, window: str | None = None) -> None:
        widget = self.find(name, role)
        self.wait_until_idle()  # The widget may have appeared without input, and not be in its final position.
        x, y, width, height = widget.box
        self.click_at(x + width / 2, y + height / 2, window=window)

    def click_dialog_button(self, name: str) -> None:
        """Clicks the button `name` of the dialog that has the focus."""
        self.click(name, "push button", window=run_xdotool("getactivewindow").strip())

    def activate_button(self, name: str) -> None:
        """Activates the button `name` through AT-SPI, for a window that updates continuously. Does not wait: GTK emits
        `clicked` after a delay, so the caller must wait for the effect."""
        self.find(name, "push button").node.do_action(0)

    def drag(self, start: tuple[float, float], end: tuple[float, float]) -> None:
        self.send_input(*self._format_motion(*start), "mousedown", 1)
        for step in range(1, 7):
            self.move_pointer(*(a + (b - a) * step / 6 for a, b in zip(start, end)))
        self.send_input("mouseup", 1)

    def open_file(self, path: Path) -> None:
        """Opens `path` through the action win.open-uri, which is faster than the file chooser."""
        from gi.repository import GLib
        self.actions.activate(WINDOW_PATH, "open-uri", GLib.Variant("s", path.as_uri()))
        self.wait_until_idle()

    def wait_until_closed(self, title: str) -> None:
        wait_until(lambda: not find_window("--name", title), f"the dialog {title!r} to close")
        self.wait_until_idle()

    def choose_file(self, title: str, path: Path | None) -> None:
        """Enters `path` in the open file chooser `title` and accepts it. With None, accepts the suggested name.

        The chooser's own timers and file queries do not set the busy state, so this waits for their effects."""
        assert title in run_xdotool("getactivewindow", "getwindowname")
        if path:
            self.press("ctrl+l")
            application = wait_until(lambda: find_application(self.process.pid), "the application's accessible object")
            *_, dialog = application.iter_children()
            widgets = list(dialog.iter_descendants())
            # Typed characters would race with the entry's asynchronous inline completion.
            (entry,) = [widget for widget in widgets if widget.role == "text" and widget.has_state("FOCUSED")]
            entry.node.set_text_contents(str(path))
            for button in widgets:
                if button.role == "push button" and button.name.startswith("_Open"):
                    wait_until(lambda: button.has_state("SENSITIVE"), "the Open button to become sensitive")
        self.press("Return")
        self.wait_until_closed(title)

    def capture_output(self, send_input: Callable[[], None]) -> str:
        """Calls `send_input`, and returns the last line that the application printed in response."""
        line_count = len(self.stdout_lines)
        send_input()
        lines = self.stdout_lines[line_count:]
        assert lines, f"the input printed nothing after {self.stdout_lines}"
        return lines[-1]

    def wait_for_event(self, event_type: str, send_input: Callable[[], None]) -> Any:
        """Returns the first AT-SPI event of `event_type` after `send_input`. Ignores states that become false."""
        from gi.repository import GLib
        events = []
        listener = load_atspi().EventListener.new(
            lambda event: events.append(event) if event.detail1 or "state" not in event_type else None)
        listener.register(event_type)

        def dispatch_events() -> list[Any]:
            while GLib.MainContext.default().iteration(False):
                pass
            return events
        try:
            dispatch_events().clear()
            send_input()
            return wait_until(dispatch_events, event_type)[0]
        finally:
            listener.deregister(event_type)

    def read_clipboard(self) -> str:
        require_tools("xclip")
        return subprocess.run(["xclip", "-o", "-selection", "clipboard"], capture_output=True, text=True).stdout

    def save_screenshot(self, path: object) -> None:
        subprocess.run(["import", "-window", "root", str(path)], check=True)


@contextlib.contextmanager
def launch_app(directory: Path, *arguments: object, env: dict[str, str] | None = None,
               executable: Path = APP, waits_for_load: bool = True) -> Iterator[App]:
    """Runs `executable` with `directory` as HOME. On exit, asserts that the application quits without a warning."""
    settings = directory / ".config" / "gtk-4.0"
    settings.mkdir(parents=True, exist_ok=True)
    (settings / "settings.ini").write_text(GTK_SETTINGS)
    (directory / ".local" / "share").mkdir(parents=True, exist_ok=True)
    environment = {**os.environ, "HOME": str(directory), **(env or {})}
    # GTK and its drivers leave much unfreed at exit.
    environment["ASAN_OPTIONS"] = environment.get("ASAN_OPTIONS", "") + ":detect_leaks=0:malloc_context_size=4"
    run_xdotool("mousemove", 1590, 990)  # outside the window, wherever the previous test left the pointer
    with (open(directory / "stdout", "w") as output, open(directory / "stderr", "w") as errors,
          run_in_background(executable, *arguments, env=environment, stdout=output, stderr=errors,
                            cwd=directory) as process):
        app = App(process, directory)
        if waits_for_load:
            app.wait_until_idle()
        yield app
        if process.poll() is None:
            run_xdotool("windowactivate", "--sync", app.window, "key", "ctrl+q")
        assert process.wait(TIMEOUT_SECONDS) == 0, app.stderr_text


def drop_files(app: App, *files: Path, wait_for_effect: Callable[[], object]) -> None:
    """Drags `files` from a second application. That runs until `wait_for_effect` returns, to supply the data."""
    log = app.directory / "drag-source.log"

    def wait_for_state(state: str) -> None:
        wait_until(lambda: state in log.read_text(), f"the drag source's state {state!r}")

    with open(log, "w") as output, run_in_background(sys.executable, Path(__file__).with_name("drag_source.py"),
                                                     *files, stdout=output) as source:
        window = wait_until(lambda: find_window("--pid", source.pid), "the drag source")
        wait_for_state("painted")
        run_xdotool("windowmove", "--sync", window, 1350, 100)
        run_xdotool("mousemove", "--window", window, 100, 100, "mousedown", 1)
        wait_for_state("pressed")
        run_xdotool("mousemove", "--window", window, 50, 150)
        wait_for_state("dragging")
        run_xdotool("mousemove", 600, 300)
        app.find("Drop to Open")
        app.send_input("mousemove", 590, 300)
        run_xdotool("mouseup", 1)
        wait_for_effect()
    app.send_input("windowactivate", "--sync", app.window)
