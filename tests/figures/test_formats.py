"""Files: every format, awkward names, sequences, options and errors."""

import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import indep
from indep import Graph, IndepError, draw
from indep.core.words import printable
from indep.figures import junction_card, themes
from indep.io.graphviz import render
from tests.figures.documents import compiled, needs_tex, pages
from tests.figures.svgs import having, parse, texts
from tests.strategies import AWKWARD

STUDENT = indep.example("student")
VERDICT = indep.check(STUDENT, "D _|_ S | L")
RUN = indep.bayes_ball(STUDENT, "D", given="L")
LATIN = [name for name in AWKWARD if name not in ("苔", "x_{ij}", "$x$", "")] + ["a--b", "~^_`"]


def python(code, *words, **environment):
    command = [sys.executable, *(["-c", code] if code else ["-m", "indep"]), *map(str, words)]
    return subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)


def test_awkward_names_in_svg():
    names = [name for name in AWKWARD if name not in ("x_{ij}", "$x$", "")]
    labels = [group[1] for group in having(parse(draw(Graph(nodes=names))), "node")]
    assert [label.text for label in labels] == list(map(printable, names))


@pytest.mark.parametrize("first", ["plain", "x_1"])  # with a symbol, Graphviz gets an HTML label
def test_awkward_names_in_dot_as_labels_and_in_titles(first):
    for name in LATIN:
        figure = draw(indep.explain_blanket(Graph(nodes=[first, name]), [first, name]))
        drawn = texts(render(figure.dot, "svg").decode())
        assert printable(name) in drawn
        assert any(text.replace("\xa0", " ").endswith(f", {printable(name)}") for text in drawn)


def test_awkward_names_in_pdf(fonts):
    (text,) = pages(draw(Graph(nodes=LATIN)).render("pdf"))
    for name in LATIN:
        assert printable(name).replace(" ", "") in text.replace(" ", "")


@needs_tex
def test_awkward_names_in_tikz(tmp_path):
    draw(Graph(list(zip(LATIN, LATIN[8:], strict=False)))).save(tmp_path / "names.tex")
    (text,) = compiled(tmp_path / "names.tex")
    for name in LATIN:
        assert printable(name).replace(" ", "") in text.replace(" ", "")


def test_symbols_are_mathematics():
    figure = draw('x_{ij} -> "sigma^2" -> blood_type')
    assert texts(figure, "node") == ["xij", "σ2", "blood_type"]
    assert all(text in figure.tikz for text in ("{$x_{ij}$}", r"{$\sigma^{2}$}", r"blood\_type"))


def test_tikz_reads_as_if_written_by_hand():
    tikz = draw(indep.check(STUDENT, "D _|_ S | I, L")).tikz
    assert re.search(r"\\node\[vertex, given, round\] \(L\) at \([\d.]+, [\d.]+\) \{\$L\$\};", tikz)
    assert r"\draw[link, ->] (D) -- (G);" in tikz
    assert r"{$D \perp S \mid I, L$}" in tikz


@needs_tex
def test_snippets_of_every_style_compile_in_one_document(tmp_path):
    model = indep.example_model("student")
    figures = [
        draw(VERDICT, theme="dark", node_styles={"G": {"fill": "yellow", "dash": "dotted"}}),
        draw(RUN).sheet(),
        draw(junction_card(), theme="print"),
        draw(indep.explain_blanket("U [latent]; A <-> B; A -> B <- U -> C -> D", "A")),
        draw(indep.example("regression")),
        draw(indep.maximal_cliques(STUDENT)),
        draw(indep.factorization("A -- B -- C")),
        draw(indep.check("A -- B -- C", "A _|_ C | B")),
        draw(indep.audit("D -> G <- I; G -> L; S", model.sample(500))),
        draw(model),
    ]
    body = "\n\\newpage\n".join(figure.tikz for figure in figures)
    document = rf"\documentclass{{article}}{figures[0].tikz_preamble}\begin{{document}}{body}"
    (tmp_path / "all.tex").write_text(document + r"\end{document}", encoding="utf-8")
    assert len(compiled(tmp_path / "all.tex")) == len(figures)


@needs_tex
def test_beamer_overlays(tmp_path):
    draw(RUN).save(tmp_path / "ball.tex", "overlays")
    slides = compiled(tmp_path / "ball.tex")
    assert ["bounces" in slide for slide in slides] == [False, False, True, False, False, False]


@needs_tex
def test_the_deck_in_the_manual(tmp_path):
    manual = (Path(__file__).parents[2] / "docs" / "figures.md").read_text(encoding="utf-8")
    (tmp_path / "deck.tex").write_text(re.search("```latex\n(.*?)```", manual, re.S)[1])
    draw(VERDICT, theme="dark", width="slide").save(tmp_path / "trail.tikz")
    moralization = draw(indep.explain_moralization(STUDENT))
    moralization.save(tmp_path / "moral.tikz", "overlays")
    draw(Graph(nodes=range(12))).save(tmp_path / "wide.tikz")
    slides = compiled(tmp_path / "deck.tex")
    assert ["marry" in slide for slide in slides] == [False, False, True, False, False]
    assert "Overfull" not in (tmp_path / "deck.log").read_text(errors="replace")


def test_a_sequence_as_pages_files_or_a_sheet(tmp_path, fonts):
    figure = draw(RUN)
    figure.save(tmp_path / "ball.pdf")
    assert len(pages((tmp_path / "ball.pdf").read_bytes())) == 6
    names = figure.save(tmp_path / "ball.svg", "files")
    assert [os.path.basename(name) for name in names] == [f"ball-{k}.svg" for k in range(1, 7)]
    figure.save(tmp_path / "sheet.svg", "sheet")
    assert texts((tmp_path / "sheet.svg").read_text(encoding="utf-8"), "node").count("L") == 6


def test_a_png_holds_the_whole_canvas(fonts):
    figure = draw(VERDICT)
    header = figure.render("png")[:24]
    assert header.startswith(b"\x89PNG")
    size = int.from_bytes(header[16:20]), int.from_bytes(header[20:24])
    assert size == pytest.approx(
        (figure.picture.width * 8 / 3, figure.picture.height * 8 / 3), abs=3
    )


def test_graphviz_pydot_and_notebooks():
    figure = draw(STUDENT)
    assert figure.to_graphviz().source == figure.dot
    assert len(figure.to_pydot().get_edges()) == 4
    assert figure._repr_svg_() == figure.svg


def test_reruns_are_identical_whatever_the_hash_seed_and_the_fonts(tmp_path):
    (tmp_path / "none.conf").write_text("<fontconfig/>")
    code = """if True:
        import hashlib, indep
        asia, ring = indep.example("asia"), indep.Graph("A -- B -- C -- D -- E -- A; B -- F -- C")
        for thing in (
            asia,
            indep.check(asia, "tub _|_ smoke | dysp"), indep.bayes_ball(asia, "tub", given="xray"),
            indep.explain_moralization(asia), indep.explain_blanket(asia, "lung"),
            indep.check(ring, "A _|_ C | B, D"), indep.maximal_cliques(ring),
            indep.perfect_dag(ring), indep.cpdag(asia),
            indep.example("regression"), indep.bayes_ball(asia, "tub").reach,
            indep.example("hmm"), 'a [plate=I]; b [plate=J]; a -> c <- b; c [plate="I,J"]',
        ):
            figure = indep.draw(thing, width='column' if thing in (asia, ring) else None)
            print(hashlib.sha256((figure.svg + figure.dot + figure.tikz).encode()).hexdigest())
    """
    first = python(code, PYTHONHASHSEED="1")
    second = python(code, PYTHONHASHSEED="2", FONTCONFIG_FILE=str(tmp_path / "none.conf"))
    assert (first.stdout.count("\n"), first.stderr, second.stderr) == (13, "", "")
    assert first.stdout == second.stdout


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have fonts")
def test_without_fonts_a_png_is_refused_with_what_to_install(tmp_path):
    (tmp_path / "none.conf").write_text("<fontconfig/>")
    words = ("draw", "student", "-o", tmp_path / "a.png")
    run = python("", *words, FONTCONFIG_FILE=str(tmp_path / "none.conf"))
    assert (run.returncode, (tmp_path / "a.png").exists()) == (2, False)
    assert "fonts-dejavu" in run.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="the check asks Pango")
def test_a_character_that_no_font_has_is_named(fonts):
    with pytest.raises(IndepError, match=r"no font on this machine has '\\U000e1234'"):
        draw(Graph(nodes=["\U000e1234"])).render("png")


def test_a_normal_run_is_quiet_and_light(tmp_path, fonts):
    code = """if True:
        import sys
        from indep.cli.main import main
        main(["check", "student", "D _|_ S | L", "-o", sys.argv[1]])
        print(sorted({"numpy", "pandas", "scipy", "networkx"} & set(sys.modules)))
    """
    run = python(code, tmp_path / "why.png")
    assert (run.stdout.splitlines()[-1], run.stderr) == ("[]", "")


def test_threads_can_draw_at_once():
    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(lambda _: draw(VERDICT).svg, range(12)))) == 1


def test_overrides():
    figure = draw(
        VERDICT,
        title="Why $x_1$ costs $5",
        caption="",
        node_styles={"G": {"fill": "#ABCDEF"}},
        edge_styles={("G", "D"): {"line": "red", "width": 3}},
    )
    assert (texts(figure, "heading"), texts(figure, "caption")) == (["Why x1 costs $5"], [])
    assert having(parse(figure), "node-1")[0][0].get("fill") == "#abcdef"
    assert having(parse(figure), "edge-0")[0][0].get("stroke-width") == "3"


def test_print_is_grey_and_every_theme_brings_its_paper():
    colours = set(re.findall("#([0-9a-f]{6})", draw(junction_card(), theme="print").svg))
    assert all(colour == colour[:2] * 3 for colour in colours)
    for theme in themes.THEMES:
        (paper,) = having(parse(draw(VERDICT, theme=theme)), "paper")
        assert paper.get("fill") == themes.palette(theme)["paper"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"theme": "drak"}, "did you mean 'dark'"),
        ({"width": 8}, "must be a length in cm"),
        ({"height": "0cm"}, "must be a length in cm"),
        ({"width": "slides"}, "slide, column, two-columns"),
        ({"direction": "up"}, "unknown direction"),
        ({"positions": {"D": "here"}}, "must be two numbers"),
        ({"positions": {"D": (0, float("nan"))}}, "must be two numbers"),
        ({"positions": {"Q": (0, 0)}}, "unknown node"),
        ({"positions": [(0, 0)]}, "positions must be a mapping"),
        ({"node_styles": {"D": {"fill": '"/><script>'}}}, "a colour is"),
        ({"node_styles": {"D": {"colour": "red"}}}, "unknown style setting"),
        ({"edge_styles": {("D", "L"): {"width": 2}}}, "no edge joins D and L"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(IndepError, match=message):
        draw(STUDENT, **options)


def test_bad_files(tmp_path):
    with pytest.raises(IndepError, match='write pos="x,y"'):
        draw('A [pos="left"]')
    with pytest.raises(IndepError, match=r"end it with one of \.svg"):
        draw(STUDENT).save(tmp_path / "a.jpg")
    with pytest.raises(IndepError, match=r"overlays need a \.tex"):
        draw(RUN).save(tmp_path / "a.svg", "overlays")
    assert not list(tmp_path.iterdir())


def test_many_tinted_regions_fit_through_graphviz():
    ring = Graph([(k, "--", (k + step) % 14) for k in range(14) for step in (1, 2)])
    figure = draw(indep.independences(ring))
    assert len(figure.dot.partition("_background=")[2].partition("]")[0]) > 2**14
    assert render(figure.dot, "svg").count(b"<polygon") > 30


def test_a_pdf_has_no_date(fonts):
    assert b"CreationDate" not in draw(STUDENT).render("pdf")
