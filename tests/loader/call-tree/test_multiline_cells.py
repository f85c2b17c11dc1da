"""CSV call trees whose quoted cells contain line breaks."""

import pytest

from support import cli

HEADER = "Level,Function Name,Exclusive Samples,Comment\n"


def fold_text(text: str) -> str:
    return cli.run_command("fold", "-", stdin=text.encode()).stdout


@pytest.mark.parametrize("line_ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("is_terminated", [True, False])
def test_quoted_cells_span_lines(line_ending: str, is_terminated: bool) -> None:
    # The comment's last line has the syntax of a row, and must not add 100 samples.
    text = HEADER + '0,main,3,"see\n\n1,""other"",100"\n1,"wo\nrk",4,\n1,idle,5,"a\nb"' + "\n" * is_terminated
    assert fold_text(text.replace("\n", line_ending)) == "main 3\nmain;idle 5\nmain;wo\\x0ark 4\n"


def test_indentation_comes_from_the_first_line_of_a_row() -> None:
    text = 'Function Stack,CPU Time:Self,Module\nmain,1,"a\n   b"\n "f\n g",0.5,a\n  leaf,0.25,a\n'
    assert fold_text(text) == "main 1000000000\nmain;f\\x0a g 500000000\nmain;f\\x0a g;leaf 250000000\n"


def test_header_spans_lines_after_a_title_with_one_quote() -> None:
    assert fold_text('"Title\nLevel,Function Name,"Exclusive\nSamples"\n0,main,7\n') == "main 7\n"


def test_unreadable_rows_are_reported_by_their_first_line() -> None:
    text = HEADER + '0,main,3,"a\nb"\n1,f,n/a,"c\nd"\n1,g,n/a,\n'
    assert "lines 4, 6" in str(cli.read_diagnostics("-", stdin=text.encode())["unreadable-lines"]).lower()


@pytest.mark.parametrize(("rows", "expected"), [
    ('0,main,3,"a\nb\nc"\n2,f,1,"d\ne"\n', "line 5 has no caller"),
    ('0,main,3,"a\nb"\n1,"f,1\n', "line 4 has no closing quote"),
    ('0,"main,3\n1,f,1', "line 2 has no closing quote"),
    ('0,main,3\n1,"f,1\n1,"g",2\n', "line 3 has no closing quote")])
def test_errors_name_the_first_line_of_the_row(rows: str, expected: str) -> None:
    assert expected in cli.run_command("info", "-", stdin=(HEADER + rows).encode(), status=1).stderr
