"""Displayed text and numbers follow the locale; machine-readable output does not."""

import gzip
import json
import re
import subprocess
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import pytest
from support import cli
from support.desktop import launch_app
from support.requirements import ROOT, require_tools
from support.programs import run_tool


@pytest.fixture(scope="session")
def german_env(tmp_path_factory: pytest.TempPathFactory) -> dict[str, str]:
    """The environment of a German user. glibc leaks its copy of LOCPATH."""
    directory = tmp_path_factory.mktemp("locales")
    run_tool("localedef", "-i", "de_DE", "-f", "UTF-8", directory / "de_DE.UTF-8")
    return {"LOCPATH": str(directory), "LC_ALL": "de_DE.UTF-8", "ASAN_OPTIONS": "detect_leaks=0"}


pytestmark = pytest.mark.xdist_group("german")


def test_every_translation_is_complete_and_valid(tmp_path: Path) -> None:
    require_tools("xgettext")
    done = subprocess.run([ROOT / "build-aux" / "update-translations", tmp_path], capture_output=True, text=True)
    assert done.returncode == 0, f"Run build-aux/update-translations, and translate:\n{done.stdout}{done.stderr}"
    assert (tmp_path / "de.po").exists()
    for path in tmp_path.glob("*.po"):
        run_tool("msgfmt", "--check", "-o", tmp_path / "messages.mo", path)
        assert run_tool("msgattrib", "--only-fuzzy", path) == ""


def test_the_window_localizes_displayed_numbers_but_not_exports(tmp_path: Path, german_env: dict[str, str]) -> None:
    path = tmp_path / "stacks.folded"
    path.write_text("main (m.c:1);help (h.h:1234)_[i] 1500.5\nmain (m.c:2);help (h.h:1234) 499.5\n")
    with launch_app(tmp_path, path, env=german_env) as app:
        app.find("Flame-Graph")
        app.press("Up", "Up", "Up")
        app.find("1.500,5 Samples · 75,0%")
        assert app.stdout_lines == ["all", "m.c:1, main", "h.h:1234, help [inlined]"]
        for name in "view.folded", "view.csv", "view.svg", "view.pprof":
            app.press("ctrl+s")
            app.choose_file("Exportieren", tmp_path / name)
            assert (tmp_path / name).exists()
    assert sorted((tmp_path / "view.folded").read_text().splitlines()) == path.read_text().splitlines()
    assert re.search(r'^"help",.*,2000,2000,samples,0\.750', (tmp_path / "view.csv").read_text(), re.MULTILINE)
    edges = [float(bar.get(name, 0)) for bar in ElementTree.parse(tmp_path / "view.svg").findall(".//{*}rect")
             for name in "xy"]
    assert any(edge != round(edge) for edge in edges)
    cli.run_command("pprof", "-o", tmp_path / "plain.pprof", path)
    assert len({gzip.decompress((tmp_path / name).read_bytes()) for name in ("view.pprof", "plain.pprof")}) == 1


def test_the_window_parses_decimal_points_in_any_locale(tmp_path: Path, german_env: dict[str, str]) -> None:
    speedscope = {"$schema": "https://www.speedscope.app/file-format-schema.json",
                  "shared": {"frames": [{"name": "f"}]},
                  "profiles": [{"type": "sampled", "name": "p", "unit": "milliseconds", "startValue": 0,
                                "endValue": 3.75, "samples": [[0], [0]], "weights": [1.25, 2.5]}]}
    files = {"a.json": (json.dumps(speedscope), "3,75 ms"),
             "b.csv": ('"Function Stack","CPU Time:Self","Module"\n"Total","0",""\n" f","1.250000","app"\n', "1,25 s")}
    for name, (text, _) in files.items():
        (tmp_path / name).write_text(text)
    with launch_app(tmp_path, *files, env=german_env) as app:
        for _, expected in reversed(files.values()):
            app.find(expected)
            app.press("ctrl+w")


def remove_translated_fields(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(remove_translated_fields, value))
    if not isinstance(value, dict):
        return value
    translated_keys = "message", "effect", "cure", "detail", "meaning", "advice", "summary", "how_to_get_remarks"
    return {key: remove_translated_fields(item) for key, item in value.items() if key not in translated_keys}


def test_the_command_line_translates_only_human_readable_output(recording: Path, german_env: dict[str, str]) -> None:
    assert "Funktion" in cli.run_command("top", recording, env=german_env).stdout
    for command in ["fold"], ["top", "--csv"], ["diff", "--csv", str(recording)]:
        expected = cli.run_command(*command, recording).stdout
        assert cli.run_command(*command, recording, env=german_env).stdout == expected
    for name in "info", "top", "inlines":
        reports = [json.loads(cli.run_command(name, "--json", recording, env=env).stdout) for env in (german_env, None)]
        assert remove_translated_fields(reports[0]) == remove_translated_fields(reports[1])
