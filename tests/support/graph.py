"""Clicks bars of the flame graph by row and horizontal position."""

from support.desktop import App

ROW_HEIGHT = 20  # with the font that launch_app() sets


class Graph:
    """The flame graph of the current tab. Construction waits until it is loaded and painted."""

    def __init__(self, app: App) -> None:
        self.app = app
        app.wait_until_idle()
        self.widget = app.find("Flame graph")

    def get_point(self, row: int, x_fraction: float) -> tuple[float, float]:
        x, y, width, height = self.widget.box
        return x + x_fraction * width, y + height - (row + 0.5) * ROW_HEIGHT

    def click(self, row: int, x_fraction: float, button: int = 1, click_count: int = 1) -> str:
        """Clicks a bar once, and returns the line that the application printed for the selection."""
        return self.app.capture_output(lambda: self.app.click_at(*self.get_point(row, x_fraction), button, click_count))

    def expect_selection(self, row: int, x_fraction: float, expected_line: str) -> None:
        assert self.click(row, x_fraction) == expected_line

    def find_row_upward(self, x_fraction: float, suffix: str) -> tuple[int, str]:
        """Clicks each row, starting at the root. Returns the first row whose line ends with `suffix`, and that line."""
        for row in range(20):
            if (line := self.click(row, x_fraction)).endswith(suffix):
                return row, line
        raise AssertionError(f"no {suffix!r} in {self.app.stdout_lines}")
