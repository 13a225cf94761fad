"""lavaan's syntax, with the covariances that `sem` frees unasked."""

import random
import shutil
import subprocess

import pytest

from indep import Graph, IndepError
from indep.core.edges import identity
from indep.io.graphs import lavaan


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("# lavaan\nmood ~ a*sleep\nscore ~ b*mood\nind := a*b", "sleep -> mood -> score"),
        ("y ~ x + z", "x -> y <- z; x <-> z"),
        ("y + w ~ x", "y <- x -> w; y <-> w"),
        ("f =~ a + b; g =~ NA*c + 1*d", "{f g} [latent]; f -> {a b}; g -> {c d}; f <-> g"),
        ("f =~ a; g =~ c; f ~~ 0*g", "{f g} [latent]; f -> a; g -> c"),
        ("y ~ x +\n  z ! more\n  + 1\nx ~~ c(0, 0)*z\ny ~~ y", "x -> y <- z"),
        ("y ~ start(0)*x + label('b')*x + 1e+2*x + 0?x", "x -> y"),
        ("y ~ 0*x + b*m\nm ~ a*x\nb == 0\na > 0", "x -> m; y"),
        ("y ~ x:z\ny | t1 + t2\ny ~*~ y", "x -> y <- z; x <-> z"),
    ],
)
def test_read(text, expected):
    assert Graph(text) == Graph(expected)


def test_a_parameters_name_labels_its_edge():
    assert Graph("y ~ b*x").edge_attributes == {("x", "->", "y"): {"label": "b"}}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("y ~ x\nf <~ a + b", "line 2: lavaan's operator <~"),
        ("level: 1\ny ~ x", "line 1: 'level: 1' starts one of several"),
        ("y ~ x\nz", "line 2: expected a formula"),
        ("y ~ x +", "expected a variable"),
        ("y ~ log(x)", "expected the name of a variable, found 'log"),
        ("y ~ x z", "found 'x z'"),
        ('efa("e")*f =~ a + b', "expected the name of a variable"),
        ("y ~ a*x\nd := a\nd == 0", "line 3: d == 0 may remove an edge"),
    ],
)
def test_refused(text, cause):
    with pytest.raises(IndepError, match=cause):
        Graph(text)


def model(seed):
    draw = random.Random(seed)
    lines = [f"{f} =~ {f}1 + {f}2 + {f}3" for f in "fgh"[: draw.randint(0, 3)]]
    names = [line[0] for line in lines] + list("uvwxy") + ["f1"] * bool(lines)
    draw.shuffle(names)
    pairs = [(u, v) for k, u in enumerate(names) for v in names[:k] if {u, v} != {"f", "f1"}]
    for u, v in draw.sample(pairs, draw.randint(3, 6)):
        lines.append(f"{u} {draw.choice(['~'] * 4 + ['~~'])} {draw.choice([''] * 5 + ['0*'])}{v}")
    return "; ".join(lines)


def test_against_lavaan(tmp_path):
    models = list(map(model, range(60)))
    (tmp_path / "models").write_text("\n".join(models) + "\n")
    (tmp_path / "script").write_text(
        """if (!requireNamespace("lavaan", quietly = TRUE)) quit(status = 3)
        for (m in readLines("models")) {
            p <- lavaan::lavaanify(m, auto = TRUE, fixed.x = TRUE)
            p <- p[p$lhs != p$rhs & p$op != "~1" & !(p$ustart %in% 0), ]
            cat(paste(p$lhs, p$op, p$rhs), "\\n", sep = ";")
        }"""
    )
    if shutil.which("Rscript"):
        run = subprocess.run(["Rscript", "script"], cwd=tmp_path, capture_output=True, text=True)
    if not shutil.which("Rscript") or run.returncode == 3:
        pytest.skip("needs R, with lavaan")
    marks = {"=~": "->", "~": "<-", "~~": "<->"}
    for text, line in zip(models, run.stdout.splitlines(), strict=True):
        theirs = {identity((u, marks[op], v)) for u, op, v in map(str.split, line.split(";")[:-1])}
        assert set(map(identity, lavaan.parse(text).edges)) == theirs, text
