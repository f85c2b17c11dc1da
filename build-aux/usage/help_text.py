"""Parses a program's commands and options from its --help output."""

import dataclasses
import os
import re
import subprocess
from pathlib import Path

_OPTION = re.compile(r"^  (?:(-\w), )?(--[\w-]+)(?:=(\S+))? +(.+)$", re.MULTILINE)
_COMMAND = re.compile(r"^  ([a-z]+)  +(.+)$", re.MULTILINE)


@dataclasses.dataclass(frozen=True)
class Option:
    short: str
    long: str
    argument: str
    summary: str

    @property
    def names(self) -> list[str]:
        return [name for name in (self.short, self.long) if name]

    @property
    def choices(self) -> list[str]:
        """The values of a lowercase `argument`, such as `period|samples`. An uppercase one is a placeholder."""
        return self.argument.split("|") if self.argument.islower() else []


@dataclasses.dataclass(frozen=True)
class Command:
    name: str  # empty in a program without commands
    summary: str
    operands: str
    options: list[Option]


@dataclasses.dataclass(frozen=True)
class Program:
    name: str
    version: str
    commands: list[Command]

    @property
    def has_commands(self) -> bool:
        return bool(self.commands[0].name)


def _read_output(*command: object) -> str:
    environment = {**os.environ, "LC_ALL": "C.UTF-8", "LANGUAGE": "C", "ASAN_OPTIONS": "detect_leaks=0"}
    return subprocess.check_output(list(map(str, command)), encoding="utf-8", env=environment)


def _parse_command(name: str, summary: str, text: str) -> Command:
    operands = text.partition("[OPTION…] ")[2].partition("\n")[0]
    options = [Option(*fields) for fields in _OPTION.findall(text) if not fields[1].startswith("--help-")]
    return Command(name, summary, operands, options)


def read_program(path: Path) -> Program:
    overview = _read_output(path, "--help")
    commands = [_parse_command(name, summary, _read_output(path, name, "--help"))
                for name, summary in _COMMAND.findall(overview)]
    return Program(path.name,
                   _read_output(path, "--version").split()[-1], commands or [_parse_command("", "", overview)])
