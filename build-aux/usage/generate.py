"""Usage: generate.py PROGRAM TEMPLATE DOCDIR MANUAL_PAGE BASH ZSH FISH; the last four are output paths."""

import sys
from pathlib import Path

import completion
from help_text import read_program
from manual import format_manual_page

path, template, docdir, *outputs = sys.argv[1:]
program = read_program(Path(path).absolute())
texts = (format_manual_page(program,
                            Path(template).read_text(), docdir), completion.format_bash_script(program),
         completion.format_zsh_script(program), completion.format_fish_script(program))
for output, text in zip(outputs, texts, strict=True):
    Path(output).write_text(text, encoding="utf-8")
