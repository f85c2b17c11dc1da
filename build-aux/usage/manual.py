"""Fills the template of a manual page."""

from help_text import Command, Option, Program


def _escape_roff(text: str) -> str:
    return "".join(r"\-" if character == "-" else r"\e" if character == "\\" else character if character.isascii()
                   else rf"\[u{ord(character):04X}]" for character in text)


def _format_entry(term: str, summary: str) -> str:
    return f".TP\n{term}\n\\&{_escape_roff(summary)}."


def _format_option(option: Option) -> str:
    names = ", ".join(rf"\fB{_escape_roff(name)}\fR" for name in option.names)
    return _format_entry(names + (rf" \fI{_escape_roff(option.argument)}\fR" if option.argument else ""),
                         option.summary)


def _format_options(program: Program) -> str:
    """Lists each option once, under a heading that names the commands that accept it."""
    groups: dict[tuple[str, ...], list[Option]] = {}
    for option in dict.fromkeys(option for command in program.commands for option in command.options):
        command_names = tuple(command.name for command in program.commands if option in command.options)
        groups.setdefault(command_names, []).append(option)
    lines = []
    for command_names in sorted(groups, key=len, reverse=True):
        if program.has_commands:
            lines.append(".SS For " +
                         ("all commands" if len(command_names) == len(program.commands) else ", ".join(command_names)))
        lines += map(_format_option, groups[command_names])
    return "\n".join(lines)


def _format_synopsis(program: Program, command: Command) -> str:
    words = _escape_roff(f"{program.name} {command.name}".strip())
    return rf"\fB{words}\fR [\fIOPTION\fR...] \fI{_escape_roff(command.operands.replace('…', '...'))}\fR"


def format_manual_page(program: Program, template: str, docdir: str) -> str:
    parts = {
        "VERSION": program.version,
        "DOCDIR": _escape_roff(docdir),
        "SYNOPSIS": "\n.br\n".join(_format_synopsis(program, command) for command in program.commands),
        "COMMANDS": "\n".join(_format_entry(f".B {command.name}", command.summary) for command in program.commands),
        "OPTIONS": _format_options(program),
    }
    for name, text in parts.items():
        template = template.replace(f"@{name}@", text)
    return template
