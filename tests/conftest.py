import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

import pytest

pytest.register_assert_rewrite("support")

from support.programs import BUILD_ID, NO_BUILD_ID  # noqa: E402

TESTS = Path(__file__).parent

internal_errors: list[bool] = []


@pytest.fixture(scope="session", autouse=True)
def isolated_environment() -> Iterator[None]:
    """Isolates the tests from the developer's caches, settings, locale and debuginfod servers."""
    with tempfile.TemporaryDirectory() as home, pytest.MonkeyPatch.context() as patch:
        for tool in "RUSTUP", "CARGO":
            patch.setenv(f"{tool}_HOME", os.environ.get(f"{tool}_HOME", os.path.expanduser(f"~/.{tool.lower()}")))
        for name in list(os.environ):
            if name.startswith(("DEBUGINFOD_", "XDG_", "LC_", "LANG", "PERF_")):
                patch.delenv(name)
        patch.setenv("HOME", home)
        patch.setenv("LC_ALL", "C.UTF-8")
        patch.setenv("G_DEBUG", "fatal-warnings")
        patch.setenv("EMBERGLASS_VALIDATE", "1")
        patch.setenv("G_SLICE", "always-malloc")
        patch.setenv("ASAN_OPTIONS", "exitcode=86:fast_unwind_on_malloc=1")
        patch.setenv("LSAN_OPTIONS", f"suppressions={TESTS}/leaks.supp:print_suppressions=0")
        patch.setenv("UBSAN_OPTIONS", "halt_on_error=1:exitcode=86:print_stacktrace=1")
        yield


@pytest.fixture(params=[BUILD_ID, NO_BUILD_ID], ids=["build-id", "no-build-id"])
def build_id_flag(request: pytest.FixtureRequest) -> str:
    """A linker flag that runs the test twice: on binaries with a build id, and on binaries without one."""
    return request.param


def pytest_make_parametrize_id(val: object, argname: str) -> str | None:
    """Keeps test ids equal across xdist workers: bytes parameters, such as gzip data, can contain a timestamp."""
    return argname if isinstance(val, bytes) else None


def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    """Schedules the longest tests first: the lints, then the window tests."""
    items.sort(key=lambda item: (item.path.name != "test_lints.py", not item.path.is_relative_to(TESTS / "app")))


def pytest_internalerror() -> None:
    """Counts an internal error of pytest as a failure in the summary line."""
    internal_errors.append(True)


def pytest_unconfigure(config: pytest.Config) -> None:
    reporter = config.pluginmanager.get_plugin("terminalreporter")
    if reporter and not hasattr(config, "workerinput"):
        passed, failed, errors, skipped = (len(reporter.stats.get(outcome, ()))
                                           for outcome in ("passed", "failed", "error", "skipped"))
        failed += errors + len(internal_errors)
        print(f"{passed} passed, {failed} failed" + (f", {skipped} skipped" if skipped else ""))
