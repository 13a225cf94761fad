"""`-o` on every command that has it."""

import pkgutil
import shlex
from importlib import import_module
from pathlib import Path

import pytest

import indep
from indep.cli import commands
from indep.cli.command import COMMANDS
from tests.figures.svgs import faults, texts

for module in pkgutil.iter_modules(commands.__path__):
    import_module(f"{commands.__name__}.{module.name}")

EXAMPLES = [command.example for command in COMMANDS.values() if command.figure]
MORE = [
    'indep check student "D _|_ I" "D _|_ S | L" "not D _|_ L"',
    'indep check student "D _|_ I | G" "D _|_ I" --as-model',
    'indep check xor "X _|_ Z" --as-model',
    'indep check "A -> B <- C; B -- D" "A _|_ C | D"',
    'indep check "A; B" "A _|_ B"',
    "indep trails 'A; B' A B",
    "indep bayes-ball 'A; B' A",
    "indep separators 'A -> B' A B",
    "indep independences 'A -> B'",
    "indep markov 'A -> B' 'A -> B'",
    "indep markov 'X; Y; Z' xor --as-model",
    "indep moralize 'A -- B -- C' 'A _|_ C | B'",
    "indep moralize 'A -> B <-> C <- D'",
    "indep to-dag 'A -- B -- C'",
    "indep implies 'X _|_ Y' 'X _|_ Y | Z'",
    "indep implies 'X _|_ Y | Z' 'X _|_ Z | Y' 'X _|_ Y'",
    "indep query xor Z --given X=1",
    "indep query denoising x_1 --given y_1=1",
    "indep audit graph.dagitty study.csv --property local",
    "indep draw asia --show properties --about lung",
    "indep draw denoising --show factors",
    "indep card bayes-ball",
    "indep card controls",
    "indep draw topic_model --show factors",
    "indep draw hmm --width column",
]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("graph.dagitty").write_text("D -> G <- I; G -> L; S")
    indep.example_model("student").sample(300).to_csv("study.csv", index=False)


@pytest.mark.parametrize("line", EXAMPLES + MORE)
def test_every_command_draws(line, cli):
    run = cli(*shlex.split(line)[1:], "-o", "figure.svg")
    assert (run.status in (0, 1, 3), run.err) == (True, "")
    svg = Path("figure.svg").read_text(encoding="utf-8")
    assert texts(svg)
    assert faults(svg) == []


def test_the_companions_of_o(cli):
    options = ["--title", "Hello", "--theme", "dark", "--direction", "right", "--frames", "files"]
    assert cli("moralize", "student", "-o", "m.svg", *options).status == 0
    assert sorted(path.name for path in Path().glob("*.svg")) == ["m-1.svg", "m-2.svg", "m-3.svg"]
    assert texts(Path("m-2.svg").read_text(encoding="utf-8"), "heading") == ["Hello"]


def test_draw_needs_a_file(cli):
    run = cli("draw", "student")
    assert (run.status, "-o figure.svg" in run.err) == (2, True)


def test_an_attribute_without_effect_is_reported(cli):
    run = cli("draw", "A -> B [label=1, arrowsize=2]", "-o", "a.svg")
    assert run.status == 0
    assert run.err == "indep: these have no effect in a figure: arrowsize=2 on A -> B\n"


def test_a_figure_that_does_not_fit_is_not_written(cli):
    run = cli("draw", "asia", "-o", "a.svg", "--width", "2cm", "--height", "2cm")
    assert (run.status, "does not fit" in run.err, Path("a.svg").exists()) == (2, True, False)


def test_an_option_of_a_figure_needs_the_figure(cli):
    run = cli("check", "student", "D _|_ S", "--width", "slide")
    assert (run.status, "--width is for a figure" in run.err) == (2, True)
