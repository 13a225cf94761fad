import json
import os
import shutil
import subprocess
import sys
from fractions import Fraction

import pytest

from indep.core.claim import parse_claims
from tests.logic.checker import dependence, statement

CONTRACTION = ["X _|_ Y | Z", "X _|_ W | Y, Z", "X _|_ W | Z"]
INTERSECTION = ["X _|_ Y | Z; X _|_ Z | Y", "X _|_ Y"]
CYCLE = ["A _|_ B | C; A _|_ C | D; A _|_ D | B", "A _|_ C | B"]
UNDECIDED = ["a _|_ b; a _|_ b | c; c _|_ d | a; c _|_ d | b", "c _|_ d", "--positive"]


@pytest.mark.parametrize(
    ("words", "status", "holds"),
    [(CONTRACTION, 0, True), (INTERSECTION, 1, False), (UNDECIDED, 3, None)],
)
def test_status_and_json(cli, words, status, holds, short_walks):
    run = cli("implies", *words, "--json")
    assert run.status == status and json.loads(run.out)["holds"] is holds


def test_the_json_table_is_exact(cli):
    texts = ["a _|_ b; a _|_ d | c; b _|_ c | a, d", "a _|_ b | c"]
    table = json.loads(cli("implies", *texts, "--positive", "--json").out)["counterexample"]
    cells = {tuple(row["states"]): Fraction(row["exactly"]) for row in table["rows"]}
    gaps = [
        dependence(table["variables"], cells, statement(c)) for c in parse_claims(";".join(texts))
    ]
    assert sum(cells.values()) == 1 and gaps[:3] == [0, 0, 0] and gaps[3] > 0


def test_premises_from_a_file_or_stdin(cli, tmp_path):
    text = "# known\r\nX _|_ Y | Z\r\n\r\nX _|_ W | Y, Z\r\n"
    (path := tmp_path / "known.txt").write_text(text)
    expected = cli("implies", *CONTRACTION)
    for words in ([path], ["-f", path], ["-"]):
        assert cli("implies", *words, CONTRACTION[-1], stdin=text) == expected


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["implies", "X _|_ Y"], "give the premises, then the claim"),
        (["implies", "X _|_ Y", "X _|_ Y; X _|_ Z"], "must be one claim, not 2"),
        (["implies", "X _|_", "X _|_ Y"], "expected a name"),
        (["closure"], "no claim was given"),
        (["derive", "A -- B"], "no claim was given"),
    ],
)
def test_bad_input(cli, words, message):
    run = cli(*words)
    assert run.status == 2 and message in run.err


def test_closure(cli):
    def listed(*words):
        return json.loads(cli("closure", INTERSECTION[0], "--json", *words).out)["claims"]

    assert [len(listed(*w)) for w in ([], ["--positive"], ["--positive", "--sets"])] == [2, 4, 5]
    assert "stops at the limit of 1" in cli("closure", "a _|_ b, c", "--limit", 1).out


def test_derive(cli):
    words = ["derive", "A -- B -- C -- D", "--from", "pairwise"]
    assert cli(*words).status == 1
    run = cli(*words, "--positive", "--proofs")
    assert run.status == 0 and run.out.count("follows from the premises") == 7
    assert cli("derive", "A -> B -> C", "A _|_ C | B").status == 0


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_latex_compiles(cli, tmp_path, short_walks):
    awkward = ['"a&b" _|_ x_1 | "50%"; "#" _|_ x_1', '"a&b" _|_ x_1']
    problems = (CONTRACTION, INTERSECTION, CYCLE, UNDECIDED, awkward)
    parts = [cli("implies", *words, "--latex").out for words in problems]
    parts.append(cli("derive", "A -- B -- C -- D", "--from", "local", "--latex").out)
    assert all(r"\perp" in part for part in parts)
    body = "\n\n".join(parts)
    (tmp_path / "a.tex").write_text(
        rf"\documentclass{{article}}\begin{{document}}{body}\end{{document}}"
    )
    subprocess.run(
        ["pdflatex", "-halt-on-error", "a.tex"], cwd=tmp_path, check=True, capture_output=True
    )


def python(code, seed="0"):
    environment = os.environ | {"PYTHONHASHSEED": seed}
    return subprocess.check_output([sys.executable, "-c", code], env=environment)


def test_a_derivation_loads_no_numpy():
    python(
        "import indep, sys; indep.implies('a ⊥ b, c', 'a ⊥ b'); assert 'numpy' not in sys.modules"
    )


def test_output_does_not_depend_on_the_hash_seed():
    code = (
        "import indep; g = indep.Graph('a -- b -- c -- d -- e')\n"
        "for p in True, False: "
        "print(indep.check_markov(g, indep.independences(g, 'local'), positive=p).to_json())"
    )
    assert python(code, "1") == python(code, "2")
