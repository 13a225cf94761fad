"""The form and size of each node."""

from collections.abc import Collection
from dataclasses import dataclass

from indep.core.graph import Graph, Node
from indep.figures import lettering
from indep.figures.geometry import Box, Outline
from indep.figures.scene import attributes, label
from indep.figures.themes import Look, style

RADIUS = 21
LARGEST_RADIUS = 29
BOX_HEIGHT = 32


@dataclass(frozen=True)
class Form:
    """A node about the origin. The label of a dot or a factor goes beside it."""

    outline: Outline
    look: Look
    label: str

    @property
    def is_solid(self) -> bool:
        return "fixed" in self.look or "factor" in self.look


def has_flag(graph: Graph, node: Node, flag: str) -> bool:
    return attributes(graph, node).get(flag, "no").lower() not in ("no", "false", "0")


def plates_of(graph: Graph, node: Node) -> list[tuple[str, ...]]:
    """The plates around a node, outermost first, each named by its path from the outside."""
    names = [name.strip() for name in attributes(graph, node).get("plate", "").split(",")]
    path = tuple(filter(None, names))
    return [path[: k + 1] for k in range(len(path))]


def _width(phrase: str, *look: str) -> float:
    face = style(("vertex", *look))
    return lettering.width(phrase, face.font, face.size)


def forms(graph: Graph, never_dots: Collection[Node] = ()) -> dict[Node, Form]:
    """Equal circles for symbols and short names, and rounded boxes for long names."""
    labels = {node: label(graph, node) for node in graph.nodes}
    found = {}
    for node, phrase in labels.items():
        if has_flag(graph, node, "factor"):
            found[node] = Form(Outline(Box.at(0, 13, 13)), ("vertex", "factor"), phrase)
        elif has_flag(graph, node, "fixed") and node not in never_dots:
            found[node] = Form(Outline(Box.at(0, 7, 7), 3.5), ("vertex", "fixed"), phrase)
    rest = {node: phrase for node, phrase in labels.items() if node not in found}
    symbols = {node for node, phrase in rest.items() if any(s for _, s in lettering.parts(phrase))}
    terse = all(node in symbols or len(lettering.unmarked(rest[node])) < 2 for node in rest)
    sizes: dict[Node, Look] = {node: () if terse or node in symbols else ("word",) for node in rest}
    needed = {node: _width(phrase, *sizes[node]) / 2 + 5 for node, phrase in rest.items()}
    # A short word among long ones is boxed like them.
    all_fit = all(needed[node] <= RADIUS + 3 for node in rest if node not in symbols)
    circles = {
        node for node in rest if needed[node] <= LARGEST_RADIUS and (all_fit or node in symbols)
    }
    radius = round(max([RADIUS, *(needed[node] for node in circles)]))
    for node, phrase in rest.items():
        if node in circles:
            outline = Outline(Box.at(0, 2 * radius, 2 * radius), radius)
        else:
            outline = Outline(Box.at(0, 2 * round(max(needed[node] + 4, 24)), BOX_HEIGHT), 10)
        found[node] = Form(outline, ("vertex", *sizes[node]), phrase)
    return {node: found[node] for node in graph.nodes}
