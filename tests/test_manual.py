"""The manual's links resolve, and it documents every diagnostic, command and option."""

import re
from pathlib import Path

import pytest

from support import cli
from support.requirements import ROOT

README = ROOT / "README.md"
PAGES = sorted((ROOT / "docs").glob("*.md"))


def find_links(page: Path) -> list[str]:
    return re.findall(r"\]\((?!\w+:)([^)\s]+)\)", re.sub("`[^`\n]*`", "", page.read_text()))


def find_anchors(page: Path) -> set[str]:
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [README, *PAGES], ids=lambda page: page.name)
def test_relative_links_resolve(page: Path) -> None:
    for link in find_links(page):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        assert not anchor or anchor in find_anchors(target), link


def test_readme_links_to_every_page() -> None:
    assert {f"docs/{page.name}" for page in PAGES} <= set(find_links(README))


def test_manual_lists_exactly_the_diagnostics_that_exist() -> None:
    ids = re.findall(r'\{"([a-z-]+)",', (ROOT / "src" / "describe" / "diagnostic-text.c").read_text())
    listed = re.findall(r"^\| `([a-z-]+)` \|", (ROOT / "docs" / "health.md").read_text(), re.MULTILINE)
    assert ids and sorted(listed) == sorted(ids)


def test_every_command_and_option_is_described() -> None:
    commands = re.findall(r"^  ([a-z]+)  ", cli.run_command("--help").stdout, re.MULTILINE)
    page = (ROOT / "docs" / "command-line.md").read_text()
    assert commands and set(commands) == set(re.findall(r"^\| `([a-z]+) (?:\[BEFORE\] )?FILE", page, re.MULTILINE))
    described = set(re.findall(r"--[a-z-]+", page + (ROOT / "docs" / "inlining.md").read_text()))
    for command in commands:
        assert set(re.findall(r"--[a-z-]+", cli.run_command(command, "--help").stdout)) <= described, command
