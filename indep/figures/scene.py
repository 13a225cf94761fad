"""What a figure says, before anything has a position or a colour."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal, NamedTuple, TypeAlias

from indep.core import words
from indep.core.claim import Claim
from indep.core.graph import Edge, Graph, Node
from indep.figures import lettering
from indep.figures.marks import Align, Mark, paragraph
from indep.figures.themes import Look

MAX_LABEL = 200  # characters

Inset: TypeAlias = Callable[[Align], list[Mark]]  # marks to go beside a node, set flush to it


def note(phrase: str, *look: str) -> Inset:
    """A few words. They are blue unless `look` names other styles."""
    return lambda align: paragraph(phrase.split("\n"), look or ("note",), align)


class Band(NamedTuple):
    """A wide stroke under the edges of a trail."""

    edges: Sequence[Edge]
    style: Literal["active", "opening", "blocked"]

    @classmethod
    def along(cls, path: Sequence[Node], style: Literal["active", "opening", "blocked"]) -> "Band":
        return cls([(u, "->", v) for u, v in pairwise(path)], style)


class Region(NamedTuple):
    """A tint behind some nodes."""

    nodes: Sequence[Node]
    style: str


class Roll(NamedTuple):
    """A move of the ball along an edge, and what happens to it on arrival."""

    source: Node
    mark: str
    target: Node
    label: str = ""
    then: Literal["", "bounce", "stop"] = ""


@dataclass
class Scene:
    """A graph with what is said about it.

    It shows the nodes and edges of `graph`, or else `edges`, and the `extra` edges on top.
    Of the ball's `rolls`, a frame of a sequence shows the first `played`. A large graph is cut
    down to the nodes that `matter`, most important first, and their surroundings.
    """

    graph: Graph
    title: str = ""
    caption: str = ""
    edges: Sequence[Edge] | None = None
    looks: dict[Node, Look] = field(default_factory=dict)
    edge_looks: dict[Edge, Look] = field(default_factory=dict)
    edge_notes: dict[Edge, Inset] = field(default_factory=dict)
    extra: list[Edge] = field(default_factory=list)
    bands: list[Band] = field(default_factory=list)
    blockers: list[Node] = field(default_factory=list)
    notes: list[tuple[Node, Inset]] = field(default_factory=list)
    regions: list[Region] = field(default_factory=list)
    rolls: Sequence[Roll] = ()
    played: int | None = None
    matter: Sequence[Node] | None = None

    def mark(self, nodes: Iterable[Node], style: str) -> None:
        for node in nodes:
            self.looks[node] = (*self.looks.get(node, ()), style)

    def add(self, edge: Edge, style: str) -> None:
        self.extra.append(edge)
        self.edge_looks[edge] = (style,)


@dataclass
class Chart:
    """A panel that is not a graph."""

    marks: list[Mark]
    title: str = ""
    caption: str = ""


@dataclass
class View:
    """The panels of a figure or, if it is a `sequence`, its frames.

    If there is a `stage`, all scenes take their positions from its layout, in which `pulls` are
    further edges. `summary` stands for a whole sequence where there is room for one picture.
    """

    panels: Sequence[Scene | Chart]
    title: str = ""
    caption: str = ""
    stage: Graph | None = None
    pulls: Sequence[Edge] = ()
    sequence: bool = False
    summary: Scene | None = None
    columns: int | None = None
    direction: str = "down"
    spread: float = 1
    description: str = ""


def attributes(graph: Graph, node: Node) -> Mapping[str, str]:
    return graph.attributes.get(node, {})


def label(graph: Graph, node: Node) -> str:
    """The node as a phrase."""
    text = str(attributes(graph, node).get("label") or node)
    return lettering.named(text if len(text) <= MAX_LABEL else text[:MAX_LABEL] + "…")


def listed(graph: Graph, nodes: Sequence[Node], limit: int = 5) -> str:
    """`A, B, C`, or past the limit `A, B and 7 more`, as a phrase."""
    if len(nodes) <= limit + 1:
        return ", ".join(label(graph, node) for node in nodes)
    return f"{listed(graph, nodes[:limit], limit)} and {len(nodes) - limit:,} more"


def stated(graph: Graph, claim: Claim, limit: int = 5) -> str:
    x, y, given = (listed(graph, part, limit) for part in claim.parts)
    return f"{'not ' * claim.negated}{x} ⊥ {y}{' | ' * bool(given)}{given}"


def mentions(graph: Graph, nodes: Iterable[Node]) -> Callable[[str], str]:
    """Turns a sentence of a result's own into a phrase in which these nodes have their labels."""
    labels = {lettering.plain(words.name(node)): label(graph, node) for node in nodes}
    names = "|".join(map(re.escape, sorted(labels, key=len, reverse=True))) or "(?!)"
    pattern = re.compile(rf"(?<!\w)(?:{names})(?!\w)")
    return lambda sentence: pattern.sub(lambda m: labels[m[0]], lettering.plain(sentence))
