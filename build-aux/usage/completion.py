"""Completion scripts for bash, zsh and fish."""

import re
from shlex import quote

from help_text import Command, Option, Program

_BASH = """\
{function}() {{
  local cur prev words cword split
  _init_completion -s || return
  {commands}
  case "{command} $prev" in
{arguments}
  esac
  if [[ $cur != -* ]]; then
    _filedir
    return
  fi
  case "{command}" in
{options}
  esac
}}
complete -F {function} {program}
"""


def _format_bash_words(words: list[str]) -> str:
    return f"COMPREPLY=($(compgen -W {quote(' '.join(words))} -- \"$cur\"))"


def _format_bash_argument(command: Command, option: Option) -> str:
    patterns = "|".join(quote(f"{command.name} {name}") for name in option.names)
    action = {"FILE": "_filedir", "DIR": "_filedir -d"}.get(option.argument, _format_bash_words(option.choices))
    return f"    {patterns}) {action}; return ;;"


def format_bash_script(program: Program) -> str:
    first_words = _format_bash_words([command.name for command in program.commands] + ["--help", "--version"])
    return _BASH.format(
        program=program.name, function="_" + program.name.replace("-", "_"),
        command="${words[1]}" if program.has_commands else "",
        commands=f"((cword > 1)) || {{ {first_words}; return; }}" if program.has_commands else "", arguments="\n".join(
            _format_bash_argument(command, option) for command in program.commands for option in command.options
            if option.argument), options="\n".join(
                f"    {quote(command.name)}) {_format_bash_words([option.long for option in command.options])} ;;"
                for command in program.commands))


def _format_zsh_arguments(command: Command) -> str:
    specs = []
    for option in command.options:
        summary = re.sub(r"[][:\\]", r"\\\g<0>", option.summary)
        action = {"FILE": "_files", "DIR": "_files -/"}.get(option.argument, f"({' '.join(option.choices)})")
        for name in option.names:
            separator = "=" if option.argument and name == option.long else ""
            specs.append(f"*{name}{separator}[{summary}]" + (f":{option.argument}:{action}" if option.argument else ""))
    return " \\\n    ".join(["_arguments", *map(quote, specs), "'*:file:_files'"])


def format_zsh_script(program: Program) -> str:
    lines = [f"#compdef {program.name}"]
    if program.has_commands:
        descriptions = " ".join(quote(f"{command.name}:{command.summary}") for command in program.commands)
        lines += [f"local -a subcommands=({descriptions})",
                  "((CURRENT > 2)) || { _describe command subcommands; return }",
                  "shift words; ((CURRENT--))",
                  "case $words[1] in",
                  *(f"  {command.name}) {_format_zsh_arguments(command)} ;;" for command in program.commands),
                  "esac"]
    else:
        lines.append(_format_zsh_arguments(program.commands[0]))
    return "\n".join(lines) + "\n"


def _make_fish_arguments(option: Option) -> list[str]:
    words = ["-l", option.long[2:], "-d", option.summary] + (["-s", option.short[1:]] if option.short else [])
    if option.argument == "FILE":
        return [*words, "-r"]
    values = "(__fish_complete_directories)" if option.argument == "DIR" else " ".join(option.choices)
    return [*words, "-x", "-a", values] if option.argument else words


def format_fish_script(program: Program) -> str:
    rules = []
    for command in program.commands:
        condition = ["-n", f"__fish_seen_subcommand_from {command.name}"] if command.name else []
        if command.name:
            rules.append(["-n", "__fish_use_subcommand", "-f", "-a", command.name, "-d", command.summary])
        rules += [condition + _make_fish_arguments(option) for option in command.options]
    return "".join(f"complete -c {program.name} {' '.join(map(quote, rule))}\n" for rule in rules)
