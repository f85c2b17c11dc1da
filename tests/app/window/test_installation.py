"""The files that `meson install` installs, checked with the desktop's own tools and real shells."""

import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest
from support import cli
from support.desktop import APP
from support.requirements import ROOT, require_tools
from support.programs import run_tool

APP_ID = "org.emberglass.Emberglass"


@pytest.fixture(scope="session")
def share(tmp_path_factory: pytest.TempPathFactory) -> Path:
    staging = tmp_path_factory.mktemp("installed")
    run_tool("meson", "install", "-C", cli.BUILD, "--no-rebuild", "--destdir", staging)
    return next(staging.glob("**/share"))


def test_the_desktop_file_is_valid_and_its_program_and_icons_are_there(share: Path) -> None:
    path = share / "applications" / f"{APP_ID}.desktop"
    assert run_tool("desktop-file-validate", path) == ""
    entries = dict(line.split("=", 1) for line in path.read_text().splitlines() if "=" in line)
    assert os.access(share.parent / "bin" / entries["Exec"].split()[0], os.X_OK)
    for icon in f"scalable/apps/{entries['Icon']}.svg", f"symbolic/apps/{entries['Icon']}-symbolic.svg":
        run_tool("xmllint", "--noout", share / "icons" / "hicolor" / icon)


def test_the_metadata_is_valid_and_names_this_release_and_real_screenshots(share: Path) -> None:
    require_tools("appstreamcli")
    path = share / "metainfo" / f"{APP_ID}.metainfo.xml"
    run_tool("appstreamcli", "validate", "--no-net", path)
    component = ElementTree.parse(path)
    assert component.findall(".//release")[0].get("version") == cli.run_command("--version").stdout.split()[-1]
    image_names = [Path(image.text or "").name for image in component.iter("image")]
    assert image_names and all((ROOT / "docs" / name).exists() for name in image_names)


def test_the_schema_is_valid(share: Path, tmp_path: Path) -> None:
    run_tool("glib-compile-schemas", "--strict", "--targetdir", tmp_path, share / "glib-2.0" / "schemas")
    assert "window-size" in run_tool("gsettings", "--schemadir", tmp_path, "list-keys", APP_ID)


@pytest.mark.parametrize("name, content, expected", [
    ("perf.data", b"", "application/x-perf-data"),
    ("perf.data.old", b"", "application/x-perf-data"),
    ("run-17", b"PERFILE2h", "application/x-perf-data"),
    ("stacks.folded", b"main;leaf 1\n", "text/x-collapsed-stacks"),
    ("cpu.pprof", b"", "application/x-pprof"),
    ("node.cpuprofile", b"{}", "application/x-cpuprofile"),
    ("run.speedscope.json", b"{}", "application/x-speedscope"),
    ("out.perf", b"app 1 0.1: cycles:\n", "text/x-perf-script"),
    ("run-18", b"gmon\1\0\0\0", "application/x-gmon"),
])
def test_profiles_have_the_types_that_the_desktop_file_claims(share: Path, tmp_path: Path, name: str, content: bytes,
                                                              expected: str) -> None:
    shutil.copytree(share / "mime", tmp_path / "mime")
    run_tool("update-mime-database", tmp_path / "mime")
    (tmp_path / name).write_bytes(content or bytes(8))
    report = subprocess.check_output(["gio", "info", "-a", "standard::content-type", tmp_path / name], text=True,
                                     env={**os.environ, "XDG_DATA_HOME": str(tmp_path)})
    assert f"content-type: {expected}\n" in report
    assert f"{expected};" in (share / "applications" / f"{APP_ID}.desktop").read_text()


def read_manual(share: Path, program: str) -> str:
    require_tools("man")
    done = subprocess.run(["man", "--warnings", "--nh", "--nj", "-l", share / "man" / "man1" / f"{program}.1"],
                          capture_output=True, text=True, check=True)
    assert done.stderr == "" and "@" not in done.stdout
    return " ".join(done.stdout.split())


def test_the_manual_pages_have_every_option_of_the_sources(share: Path) -> None:
    for program, directories in (cli.CLI, ("cli", "loader")), (APP, ("app", "loader")):
        sources = "".join(path.read_text() for directory in directories
                          for path in (ROOT / "src" / directory).rglob("*.c"))
        options = re.findall(r'\{"([a-z-]+)",\s+[^,]+,\s+[^,]+,\s+G_OPTION_ARG_', sources)
        switches = re.findall(r'EG_SWITCH_OPTION\(\s*"([a-z-]+)"', sources)
        page = read_manual(share, program.name)
        assert "sysroot" in options and switches
        assert [option for option in options + switches if f"--{option} " not in page] == []
    page = read_manual(share, "emberglass-cli")
    assert "--weight period|samples Weigh samples by their period, or count them." in page
    assert "emberglass-cli diff [OPTION...] [BEFORE] FILE" in page


def complete_in_bash(share: Path, line: str) -> list[str]:
    words = line.replace("=", " = ").split(" ")
    script = f"""
        . /usr/share/bash-completion/bash_completion; . {share}/bash-completion/completions/{words[0]}
        COMP_LINE={shlex.quote(line)} COMP_POINT={len(line)} COMP_WORDS=({shlex.join(words)})
        COMP_CWORD={len(words) - 1}
        $(complete -p {words[0]} | cut -d ' ' -f 3); printf '%s\\n' "${{COMPREPLY[@]}}"
    """
    return run_tool("bash", "-c", script).split()


def complete_in_fish(share: Path, line: str) -> list[str]:
    require_tools("fish")
    script = f"source {share}/fish/vendor_completions.d/{line.split()[0]}.fish; complete -C {shlex.quote(line)}"
    return [re.sub("^.*=", "", row.split("\t")[0]) for row in run_tool("fish", "-c", script).splitlines()]


@pytest.mark.parametrize("line, expected", [
    ("emberglass-cli ren", ["render"]),
    ("emberglass-cli render --ici", ["--icicle"]),
    ("emberglass-cli top --ici", []),
    ("emberglass-cli top --weight ", ["period", "samples"]),
    ("emberglass-cli top --group=li", ["line"]),
    ("emberglass-cli top --event ", []),
    ("emberglass-cli top per", ["perf.data"]),
    ("emberglass-cli render -o per", ["perf.data"]),
    ("emberglass --sysroot ", ["root"]),
    ("emberglass --exa", ["--example"]),
])
def test_shells_complete(share: Path, tmp_path: Path, monkeypatch: pytest.MonkeyPatch, line: str,
                         expected: list[str]) -> None:
    (tmp_path / "perf.data").touch()
    (tmp_path / "root").mkdir()
    monkeypatch.chdir(tmp_path)
    for complete in complete_in_bash, complete_in_fish:
        assert sorted(word.rstrip("/") for word in complete(share, line)) == expected, complete.__name__


def test_zsh_can_read_its_completion(share: Path) -> None:
    require_tools("zsh")
    for name in "_emberglass", "_emberglass-cli":
        run_tool("zsh", "-n", share / "zsh" / "site-functions" / name)
