"""Polls a condition with a timeout."""

import os
import time
from collections.abc import Callable
from typing import TypeVar

TIMEOUT_SECONDS = float(os.environ.get("EMBERGLASS_TEST_TIMEOUT", 40))
MIN_POLL_SECONDS, MAX_POLL_SECONDS = 0.002, 0.03

T = TypeVar("T")


def wait_until(probe: Callable[[], T | None], description: object) -> T:
    """Returns the first true result of `probe`, which must only observe, and never send input.

    `description` names the condition in the timeout's message; a callable is evaluated then."""
    deadline = time.monotonic() + TIMEOUT_SECONDS
    interval = MIN_POLL_SECONDS
    while not (result := probe()):
        assert time.monotonic() < deadline, (
            f"timed out waiting for {description() if callable(description) else description}")
        time.sleep(interval)
        interval = min(1.5 * interval, MAX_POLL_SECONDS)
    return result
