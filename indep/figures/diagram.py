"""All that is drawn of a graph: its own nodes and edges, and those that are only decoration."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeAlias

from indep.core import indices, words
from indep.core.declarations import ROLES, is_set
from indep.core.graph import Edge, Graph, Node
from indep.figures import themes
from indep.figures.themes import Override

Attributes: TypeAlias = Mapping[str, str]

LONGEST_LABEL = 200  # characters; the rest gives way to an ellipsis
RANKDIRS = {"TB": "down", "TD": "down", "LR": "right"}

_OF_NODES = {
    *ROLES, "label", "pos", "plate", "observed", "adjusted", "exposure", "outcome", "factor",
    "ellipsis", "decorative",
}  # fmt: skip
_OF_EDGES = {"label", "beta", "decorative"}
_PAINT = {"color": "line", "fontcolor": "text", "fillcolor": "fill", "penwidth": "width"}
_STROKES = {name: ("dash", name) for name in themes.DASHES} | {"bold": ("width", 2.8)}
_TIME = re.compile(r"(?<=_)(?:t(?![A-Za-z])|\{t(?:[-+][0-9]+)?\})")  # as a subscript


@dataclass(frozen=True)
class Label:
    """What is shown in place of a node's name. It is no node, so it is never looked up again."""

    text: str

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Continuation:
    """The ellipsis at an open end of a row in time."""

    row: Node
    side: int

    def __str__(self) -> str:
        return "dots"


def attributes(graph: Graph, node: Node) -> Attributes:
    return graph.attributes.get(node) or graph.drawing.nodes.get(node, {})


def has_flag(graph: Graph, node: Node, flag: str) -> bool:
    said = attributes(graph, node)
    return is_set(said[flag]) if flag in said else False


def label_of(graph: Graph, node: Node, line_break: str = " ") -> Label:
    """A copy that has the label of its variable gets its index as well."""
    text = str(attributes(graph, node).get("label", "")).replace("\n", line_break) or str(node)
    if text != node and isinstance(node, str) and indices.split(node).variable != node:
        index = node[node.rindex("[") + 1 : -1]
        if _TIME.search(text):
            text = _TIME.sub(f"{{{index}}}", text)
        elif not text.endswith("]") and index not in re.findall("[0-9]+", text):
            text += f"[{index}]"
    return Label(text if len(text) <= LONGEST_LABEL else text[:LONGEST_LABEL] + "…")


def own_direction(graph: Graph) -> str | None:
    return RANKDIRS.get(graph.drawing.options.get("rankdir", "").upper())


class Diagram:
    """The nodes and edges of `graph` come first. `plates` has the members of each plate."""

    def __init__(self, graph: Graph):
        self.graph = graph
        self.nodes = [*graph.nodes, *graph.drawing.nodes]
        self.decorations = list(graph.drawing.edges)
        self.ellipses = {n for n in graph.drawing.nodes if has_flag(graph, n, "ellipsis")}
        self.rows = graph.drawing.rows
        self.plates: dict[str, list[Node]] = {}
        for node in self.nodes:
            for plate in indices.plates(str(attributes(graph, node).get("plate", ""))):
                self.plates.setdefault(plate, []).append(node)

    @property
    def edges(self) -> list[Edge]:
        return [*self.graph.edges, *self.decorations]

    def add_ellipsis(self, node: Continuation, edges: list[Edge]) -> None:
        self.nodes.append(node)
        self.ellipses.add(node)
        self.decorations += edges


def edge_attributes(graph: Graph, edge: Edge) -> Attributes:
    return graph.edge_attributes.get(edge) or graph.drawing.edges.get(edge, {})


def edge_label(said: Attributes) -> str:
    """dagitty calls a path coefficient `beta`."""
    text = str(said.get("label") or said.get("beta", ""))[:LONGEST_LABEL]
    return re.sub(r"\A-(?=[0-9.])", "−", text)


def paint(said: Attributes, of_edge: bool) -> Override:
    """The style that DOT's attributes ask for."""
    return tuple(filter(None, (_setting(key, str(said[key]), of_edge) for key in said)))


def _setting(key: str, value: str, of_edge: bool) -> tuple[str, object] | None:
    """A node takes no `style`, since dashed and bold outlines have their meanings."""
    if key == "style":
        return _STROKES.get(value.strip().lower()) if of_edge else None
    if key == "penwidth":
        width = float(value) if re.fullmatch(r"[0-9]*\.?[0-9]+", value) else 0
        return ("width", width) if of_edge and 0 < width <= themes.WIDEST else None
    if key in _PAINT and not (of_edge and key == "fillcolor") and (found := themes.colour(value)):
        return _PAINT[key], found
    return None


def without_effect(graph: Graph) -> list[str]:
    """Each kind of attribute that a figure can't show, with the first place that has it."""
    found: dict[tuple[str, str], str] = {}
    for node, said in {**graph.attributes, **graph.drawing.nodes}.items():
        for key, value in said.items():
            filled = (key, value) == ("style", "filled") and "fillcolor" in said
            if key not in _OF_NODES and not filled and not _setting(key, str(value), False):
                found.setdefault(("node", key), f"{_said(key, value)} on {words.name(node)}")
    for (u, mark, v), said in {**graph.edge_attributes, **graph.drawing.edges}.items():
        for key, value in said.items():
            if key not in _OF_EDGES and not _setting(key, str(value), True):
                edge = f"{words.name(u)} {mark} {words.name(v)}"
                found.setdefault(("edge", key), f"{_said(key, value)} on {edge}")
    placed = any("pos" in said for said in graph.attributes.values())
    if placed and graph.drawing.rows:
        found["graph", "rank"] = "rank=same beside pos"
    for key, value in graph.drawing.options.items():
        if key == "rankdir" and placed:
            found["graph", key] = "rankdir beside pos"
        elif key != "label" and not (key == "rankdir" and value.upper() in RANKDIRS):
            found["graph", key] = _said(key, value)
    return list(found.values())


def _said(key: str, value: object) -> str:
    return words.name(key) + (f"={words.name(str(value)[:40])}" if value != "" else "")
