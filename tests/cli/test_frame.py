"""What every command gets from the frame: safe writes, the reading options, help, completion."""

import errno
import io
import os
import re
import shutil
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from types import SimpleNamespace

import pytest

import indep
from indep.cli import overview, terminal
from indep.cli.command import COMMANDS, READING
from indep.cli.main import load_commands, parser_for
from indep.core.graph import KIND_NAMES
from indep.io.graphs.adjacency import CONVENTIONS

load_commands()


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("g.dot").write_text("digraph { A -> B -> C }")
    Path("g.txt").write_text("A -> B -> C")
    Path("claims.tex").write_text("A _|_ C | B")
    rows = (f"{k % 2},{k // 2 % 2},{k // 4 % 2}" for k in range(80))
    Path("study.csv").write_text("\n".join(["A,B,C", *rows]))
    indep.write(indep.example_model("asia"), "m.bif")
    Path("sub").mkdir()
    Path("link.csv").symlink_to("study.csv")
    os.link("study.csv", "hard.csv")
    return lambda: {path.name: path.is_file() and path.read_bytes() for path in tmp_path.iterdir()}


@pytest.mark.parametrize(
    "words",
    [
        *(
            ["audit", "g.txt", "study.csv", "--table", name]
            for name in ("study.csv", "./sub/../study.csv", "link.csv", "hard.csv", "g.txt")
        ),
        ["audit", "g.txt", "link.csv", "--table", "study.csv"],
        ["sample", "m.bif", "5", "-o", "m.bif"],
        ["check", "g.dot", "A _|_ C", "-o", "g.dot"],
        ["check", "g.txt", "claims.tex", "-o", "claims.tex"],
        ["convert", "g.txt", "g.txt"],
    ],
    ids=" ".join,
)
def test_an_input_is_never_an_output(words, cli, folder):
    before = folder()
    run = cli(*words)
    assert (run.status, run.out) == (2, "")
    assert "give the output another name" in run.err
    assert folder() == before


def test_redirected_standard_input_is_an_input(folder):
    before = folder()
    with open("g.txt") as source:
        command = [sys.executable, "-m", "indep", "convert", "-", "g.txt"]
        run = subprocess.run(command, stdin=source, capture_output=True, text=True)
    assert (run.returncode, folder()) == (2, before)
    assert "the same file as the input, standard input" in run.stderr


@pytest.mark.parametrize(
    ("table", "figure", "cause"),
    [
        ("t.csv", "nowhere/a.svg", "can't write nowhere/a.svg"),
        ("t.csv", "a.jpeg", "format"),
        ("sub", "a.svg", "can't write sub"),
        ("a.svg", "sub/../a.svg", "are one file"),
    ],
)
def test_a_command_writes_all_or_nothing(table, figure, cause, cli, folder):
    Path("t.csv").write_text("old")
    before = folder()
    run = cli("audit", "g.txt", "study.csv", "--table", table, "-o", figure)
    assert (run.status, run.out, folder()) == (2, "", before)
    assert cause in run.err


def test_a_quiz_is_not_written_without_its_solutions(cli, folder):
    Path("sheet.tex").write_text("old")
    Path("sheet-solutions.tex").mkdir()
    before = folder()
    run = cli("quiz", "g.txt", "--questions", "1", "-o", "sheet.tex")
    assert (run.status, folder()) == (2, before)
    assert "can't write sheet-solutions.tex" in run.err


def test_a_shorter_sequence_leaves_no_frame_of_the_last(cli, folder):
    def frames(graph, name):
        assert cli("bayes-ball", graph, "A", "-o", name, "--frames", "files").status == 0
        return {path.name: path.read_bytes() for path in Path(name).parent.glob("ball*")}

    longer = frames("A -> B -> C -> D -> E -> F", "ball.svg")
    assert frames("A -> B", "ball.svg") == frames("A -> B", "sub/ball.svg")
    assert len(frames("A -> B", "ball.svg")) < len(longer)


def test_an_output_that_is_standard_output_is_added_to_it(folder):
    Path("log").write_text("earlier\n")
    with open("log", "a") as log:
        command = [sys.executable, "-m", "indep", "sample", "student", "1", "-o", "/dev/stdout"]
        subprocess.run(command, stdout=log, check=True)
    assert Path("log").read_text().startswith("earlier\nD,")


def test_the_kind_is_declared_for_text_and_files(cli, folder):
    Path("loop.txt").write_text(loop := "A -> B -> A")
    Path("loop.csv").write_text("from,to\nA,B\nB,A")
    for graph in (loop, "loop.txt", "loop.csv"):
        assert "--kind cyclic" in cli("convert", graph, "out.txt").err
        assert cli("convert", graph, "out.csv", "--kind", "cyclic").status == 0
        assert indep.read("out.csv") == indep.Graph(loop, kind="cyclic")


def test_the_command_says_how_it_read_a_matrix(cli, folder):
    Path("m.csv").write_text("a,b,c\n0,1,0\n0,0,0\n0,1,0")
    plain, turned = (cli("cpdag", "m.csv", *more) for more in ([], ["--matrix", "pcalg-cpdag"]))
    assert indep.Graph(plain.out) == indep.Graph("a -> b <- c")
    assert "m.csv is read as a from-to matrix" in plain.err
    assert indep.Graph(turned.out) == indep.Graph("a -- b -- c")
    assert "m.csv is read as a pcalg-cpdag matrix" in turned.err
    assert cli("cpdag", "g.txt").err == ""


def test_each_of_two_graphs_has_its_own_options(cli, folder):
    Path("w.csv").write_text("a,b,c\n0,0,0\n.5,0,2\n0,0,0")
    assert "--other-matrix" in cli("equivalent", "a -> b <- c", "w.csv").err
    assert cli("equivalent", "a -> b <- c", "w.csv", "--other-matrix", "lingam").status == 0
    assert cli("equivalent", "a -> b <- c", "w.csv", "--other-matrix", "from-to").status == 1


@pytest.mark.parametrize(
    "words",
    [
        ["convert", "m.bif", "m.uai", "--kind", "mag"],
        ["cpdag", "g.txt", "--matrix", "lingam"],
        ["cpdag", "A -> B", "--matrix", "lingam"],
        ["cpdag", "asia", "--matrix", "lingam"],
        ["cpdag", "asia", "--kind", "undirected"],
    ],
    ids=" ".join,
)
def test_a_reading_option_is_never_ignored(words, cli, folder):
    before = folder()
    assert (cli(*words).status, folder()) == (2, before)


def test_the_reading_options_offer_all_that_there_is():
    for (_, kind), (_, matrix) in READING.values():
        assert set(kind["choices"]) == set(KIND_NAMES)
        assert set(matrix["choices"]) == set(CONVENTIONS)


def test_each_option_has_one_meaning():
    """An option of several commands takes the same values in each, and the manual defines it."""
    shapes, owners = defaultdict(set), defaultdict(list)
    for command in COMMANDS.values():
        for action in parser_for(command)._actions:
            for flag in action.option_strings:
                shapes[flag].add((action.type, action.nargs == 0))
                owners[flag].append(command.name)
    assert {flag: owners[flag] for flag in shapes if len(shapes[flag]) > 1} == {}
    page = (Path(__file__).parents[2] / "docs" / "command-line.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| (`-.*?) \|", page, re.M)
    defined = [flag for row in rows for flag in re.findall(r"(?<=`)-[\w-]+", row)]
    assert len(defined) == len(set(defined))
    assert {flag for flag in owners if len(owners[flag]) > 1} - set(defined) == set()
    assert set(defined) <= set(owners)
    assert owners["--numbers"] == ["confirm"]
    assert not {"audit", "test"} & set(owners["--tolerance"])


def test_the_help_leads_with_a_few_commands_and_fits_a_screen(cli):
    lines = cli("--help").out.splitlines()
    start = lines.index("Start with:") + 1
    assert [line.split()[0] for line in lines[start : lines.index("", start)]] == [*overview.FIRST]
    assert len(lines) <= 40
    assert max(map(len, lines)) <= 80
    assert cli("help", "check").out == cli("check", "--help").out


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("indep chec", "check"),
        ("indep check g --kind li", "linear-cyclic"),
        ("indep cpdag g.d", "g.dot"),
    ],
)
def test_completion(line, expected, folder):
    script = f"""
        indep() {{ "{sys.executable}" -m indep "$@"; }}
        eval "$(indep --completion bash)"
        COMP_LINE="{line}" COMP_POINT={len(line)}
        $(complete -p indep | grep -o '_python_argcomplete[^ ]*') indep
        echo "${{COMPREPLY[@]}}"
    """
    run = subprocess.run(["bash", "-c", script], capture_output=True, text=True)
    assert run.stdout.split() == [expected]


def test_a_closed_pipe_as_windows_reports_it(monkeypatch, tmp_path):
    class Pipe(io.TextIOWrapper):
        def write(self, text):
            raise OSError(errno.EINVAL, "Invalid argument")

    with Pipe(open(tmp_path / "pipe", "wb")) as pipe:
        with pytest.raises(OSError, match="Invalid"):
            terminal.show("text", pipe)
        monkeypatch.setattr(sys, "platform", "win32")
        assert terminal.show("text", pipe) is False


def test_the_console_of_windows_is_told_to_show_colour_first(monkeypatch):
    class Console(io.StringIO):
        def isatty(self):
            return True

    console = Console()
    colorama = SimpleNamespace(just_fix_windows_console=lambda: console.write("enabled "))
    monkeypatch.setitem(sys.modules, "colorama", colorama)
    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setattr(sys, "stdout", console)
    monkeypatch.setattr(os, "environ", {})
    terminal.show_verdict("It holds.", True)
    assert console.getvalue().startswith("enabled \x1b[1;32m")
