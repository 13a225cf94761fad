"""Mathematics in labels: what is understood, and that nothing else reaches TeX."""

import random
import re

import pytest

from indep.core import formulas, latex
from tests.figures.documents import compiled, needs_tex


@pytest.mark.parametrize(
    ("label", "tex", "html"),
    [
        (r"$\mathbf{x}_n$", r"\mathbf{x}_{n}", "<b>x</b><sub><i>n</i></sub>"),
        (r"$\hat y$", r"\hat{y}", "<i>y\u0302</i>"),
        ("$x_i^{(t)}$", "x_{i}^{(t)}", "<i>x</i><sub><i>i</i></sub><sup>(<i>t</i>)</sup>"),
        ("$y_{1:T}$", "y_{1:T}", "<i>y</i><sub>1:<i>T</i></sub>"),
        (r"$\varphi_k$", r"\varphi_{k}", "<i>φ</i><sub><i>k</i></sub>"),
        ("$a<b$", "a<b", "<i>a</i>&lt;<i>b</i>"),
        (r"$\alpha x$", r"\alpha x", "<i>αx</i>"),
        ("phi", r"\phi", "<i>φ</i>"),
        ("X[t-1]", "X_{t-1}", "<i>X</i><sub><i>t</i>−1</sub>"),
        ("rain[2]", r"\textit{rain}{}_{2}", "<i>rain</i><sub>2</sub>"),
    ],
)
def test_labels(label, tex, html):
    assert (latex.name(label), latex.name_html(label)) == (tex, html)


@pytest.mark.parametrize(
    "label",
    [
        *("$5 or $6", "$5-$6", "US$ and CA$", "$", "$$", "$x", "$x_$", "$x_1_2$", "${x$", "$x}$"),
        *(r"$\input{x}$", r"$\write18{x}$", r"$\csname x\endcsname$", r"$\def\x{}$", "$^^5cx$"),
        *(r"$\text{\input{x}}$", r"$\mathbf{\input x}$", r"$\begin{x}\end{x}$", r"$\hat$"),
        *("$x%$", "$#1$", "$a&b$", r"$a\\b$", r"$\(x\)$", r"$\mathcal{x}$", "$苔$"),
        "$" + "{" * 200 + "x" + "}" * 200 + "$",
    ],
)
def test_what_is_not_known_mathematics_stays_text(label):
    assert latex.pieces(label) == (label,)
    assert latex.name(label) == rf"\textit{{{latex.escape(label)}}}"


@needs_tex
def test_whatever_is_understood_compiles(tmp_path):
    signs = [f"\\{word} " for word in formulas._SIGNS]
    takers = (*formulas._ACCENTS, *formulas._FACES, *formulas._ALPHABETS, *formulas._SYNONYMS)
    commands = [f"\\{word} " for word in (*takers, "frac", "sqrt", "text", "left", "right")]
    others = [*"__^^'{{}}xXy1([.,-~%&#$ ", "{x}", "{A}", "{a b}", "{}", r"\input ", "θ"]
    chance = random.Random(0)
    sources = [*signs, *(command + "{A}" for command in commands)]
    for _ in range(4000):
        kinds = chance.choices([signs, commands, others], [1, 3, 8], k=chance.randint(1, 7))
        sources.append("".join(map(chance.choice, kinds)))
    found = {formula.tex for formula in map(formulas.parse, sources) if formula}
    assert len(found) > 400
    known = {word.strip("\\ ") for word in (*signs, *commands)} | {"textrm"}
    assert set(re.findall(r"\\([A-Za-z]+)", " ".join(found))) <= known
    body = "\n\n".join(f"$ {tex} $" for tex in sorted(found))
    start = r"\documentclass{article}\usepackage{amsmath, amssymb}\begin{document}"
    (tmp_path / "all.tex").write_text(start + body + r"\end{document}", encoding="utf-8")
    assert compiled(tmp_path / "all.tex")
