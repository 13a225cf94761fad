"""The form and size of each node."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from indep.core import latex
from indep.core.graph import Node
from indep.core.phrases import Phrase, name
from indep.figures import lettering
from indep.figures.diagram import Diagram, attributes, has_flag, label_of
from indep.figures.geometry import Box, Outline
from indep.figures.themes import Look, style

RADIUS = 21
LARGEST_RADIUS = 29
LARGEST_FORMULA = 36  # the radius up to which a formula, set smaller, still gets a circle
BOX_HEIGHT = 32
LINE = 125  # a longer name wraps


@dataclass(frozen=True)
class Form:
    """A node about the origin, with the lines of its label. A dot's or a factor's go beside it."""

    outline: Outline
    look: Look
    label: tuple[Phrase, ...]

    @property
    def is_solid(self) -> bool:
        return "fixed" in self.look or "factor" in self.look


def _width(lines: tuple[Phrase, ...], *look: str) -> float:
    face = style(("vertex", *look))
    return max(lettering.width(line, face.font, face.size) for line in lines)


def _lines(diagram: Diagram, node: Node, limit: float) -> tuple[Phrase, ...]:
    """Broken where a label says so, or else at spaces, or else after `_` and `-`."""
    text, face = label_of(diagram.graph, node, "\n").text, style(("word",))
    labelled = "label" in attributes(diagram.graph, node)
    lines: list[Phrase] = []
    for part in text.splitlines() or [""] if labelled else [text]:
        phrase = lettering.phrase_of(latex.pieces(part))
        wrapped = lettering.wrap(phrase, face.font, face.size, limit)
        if len(wrapped) == 1 and "$" not in part and _width((phrase,), "word") > 1.3 * limit:
            joints = [match.end() for match in re.finditer(r"[_-](?![^\[{]*[\]}])", part)]
            if cut := min(joints, key=lambda k: abs(2 * k - len(part)), default=0):
                wrapped = [name(part[:cut]), name(part[cut:])]
        lines += wrapped
    return tuple(lines)


def forms(diagram: Diagram, never_dots: Collection[Node], compact: bool) -> dict[Node, Form]:
    """Equal circles for symbols and short names, and rounded boxes for long names."""
    graph, found, rest = diagram.graph, {}, {}
    for node in diagram.nodes:
        if node in diagram.ellipses:
            found[node] = Form(Outline(Box.at(0, 28, 28), 14), ("ellipsis",), ())
            continue
        lines = _lines(diagram, node, 0.7 * LINE if compact else LINE)
        if has_flag(graph, node, "factor") and node not in never_dots:
            found[node] = Form(Outline(Box.at(0, 13, 13)), ("vertex", "factor"), lines)
        elif node in graph.fixed and node not in never_dots:
            found[node] = Form(Outline(Box.at(0, 7, 7), 3.5), ("vertex", "fixed"), lines)
        else:
            rest[node] = lines
    texts = {
        node: [piece for line in lines for piece in lettering.pieces(line)]
        for node, lines in rest.items()
    }
    symbols = {n for n in rest if len(texts[n]) == 1 and not isinstance(texts[n][0], str)}
    terse = all(node in symbols or len(label_of(graph, node).text) < 2 for node in rest)
    # Symbols that would need large circles are all set a size smaller.
    small = any(_width(rest[node]) / 2 + 5 > LARGEST_RADIUS - 3 for node in symbols)
    letters = ("formula",) if small else ()
    sizes: dict[Node, Look] = {n: letters if terse or n in symbols else ("word",) for n in rest}
    needed = {
        node: _width(lines, *sizes[node]) / 2 + (8 if node in graph.deterministic else 5)
        for node, lines in rest.items()
    }
    # A short word among long ones is boxed like them.
    all_fit = all(needed[n] <= RADIUS + 3 and len(rest[n]) == 1 for n in rest if n not in symbols)
    circles = {n for n in rest if needed[n] <= LARGEST_FORMULA and (all_fit or n in symbols)}
    radius = round(max([RADIUS, *(needed[node] for node in circles)]))
    for node, lines in rest.items():
        square = node in graph.selected
        if node in circles:
            side = 2 * radius - (4 if square else 0)
            outline = Outline(Box.at(0, side, side), 0 if square else radius)
        else:
            width = 2 * round(max(needed[node] + (0 if compact else 4), 24))
            height = BOX_HEIGHT - (6 if compact else 0) + 16 * (len(lines) - 1)
            height += 4 if node in graph.deterministic else 0
            outline = Outline(Box.at(0, width, height), 0 if square else 10)
        found[node] = Form(outline, ("vertex", *sizes[node]), lines)
    return {node: found[node] for node in diagram.nodes}
