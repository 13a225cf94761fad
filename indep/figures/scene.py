"""What a figure says, before anything has a position or a colour.

Titles, captions and notes are phrases. The renderer shows each name in them by its node's label.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal, NamedTuple, TypeAlias

from indep.core.formulas import Formula
from indep.core.graph import Edge, Graph, Node
from indep.core.phrases import Name, Phrase, Text
from indep.figures import lettering
from indep.figures.diagram import Label as Label
from indep.figures.diagram import label_of as label_of
from indep.figures.marks import Align, Mark, paragraph
from indep.figures.themes import Look

FEW = 5  # names of one set in a title or caption

Inset: TypeAlias = Callable[[Align], list[Mark]]  # marks to go beside a node, set flush to it
BandStyle: TypeAlias = Literal["active", "opening", "blocked", "causal", "biasing"]


@dataclass(frozen=True)
class Note:
    """The inset that is only words."""

    text: Text
    look: Look

    def __call__(self, align: Align) -> list[Mark]:
        return paragraph(lettering.split(self.text), self.look, align)


def note(text: Text, *look: str) -> Note:
    """A few words, on lines parted by newlines. They are blue unless `look` names other styles."""
    return Note(text, look or ("note",))


class Band(NamedTuple):
    """A wide stroke under the edges of a trail."""

    edges: Sequence[Edge]
    style: BandStyle

    @classmethod
    def along(cls, path: Sequence[Node], style: BandStyle) -> "Band":
        return cls([(u, "->", v) for u, v in pairwise(path)], style)


class Region(NamedTuple):
    """A tint behind some nodes."""

    nodes: Sequence[Node]
    style: str


class BallMove(NamedTuple):
    """A move of the ball along an edge, and what happens to it on arrival."""

    source: Node
    mark: str
    target: Node
    label: str = ""
    then: Literal["", "bounce", "stop"] = ""


class Step(NamedTuple):
    """One click of a scene: it reveals what is said at `nodes`, and the bands on `edges`."""

    title: Text
    caption: Text
    nodes: Sequence[Node] = ()
    edges: Sequence[Edge] = ()


@dataclass
class Scene:
    """A graph with what is said about it.

    It shows the nodes and edges of `graph`, or else `edges`, and the `extra` edges on top.
    Of the ball's `moves`, a frame of a sequence shows the first `played`. A large graph is cropped
    to the nodes in `focus`, most important first, and their surroundings. Its `steps` lead up to
    the whole scene. `briefly` has a shorter wording of a caption, for a tight room.
    """

    graph: Graph
    title: Text = ""
    caption: Text = ""
    edges: Sequence[Edge] | None = None
    looks: dict[Node, Look] = field(default_factory=dict)
    edge_looks: dict[Edge, Look] = field(default_factory=dict)
    edge_notes: dict[Edge, Inset] = field(default_factory=dict)
    extra: list[Edge] = field(default_factory=list)
    bands: list[Band] = field(default_factory=list)
    blockers: list[Node] = field(default_factory=list)
    notes: list[tuple[Node, Inset]] = field(default_factory=list)
    regions: list[Region] = field(default_factory=list)
    moves: Sequence[BallMove] = ()
    played: int | None = None
    focus: Sequence[Node] | None = None
    steps: list[Step] = field(default_factory=list)
    caption_look: Look = ("caption",)
    briefly: dict[Text, Text] = field(default_factory=dict)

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
    title: Text = ""
    caption: Text = ""


@dataclass
class View:
    """The panels of a figure or, if it is a `sequence`, its frames.

    If there is a `shared` graph, all scenes take their positions from its layout, which also makes
    room for the `extra_edges`. `summary` stands for a whole sequence in one picture. `legend` says
    what styles of edges and bands mean. `direction` is the renderer's choice unless given.
    With `one_by_one`, the frames add a panel each.
    """

    panels: Sequence[Scene | Chart]
    title: Text = ""
    caption: Text = ""
    shared: Graph | None = None
    extra_edges: Sequence[Edge] = ()
    sequence: bool = False
    one_by_one: bool = False
    summary: Scene | None = None
    legend: Mapping[str, Text] = field(default_factory=dict)
    columns: int | None = None
    direction: str | None = None
    spread: float = 1
    description: str = ""


def labelled(graph: Graph, text: Text) -> Phrase:
    """`text` with the labels of its nodes. A view needs it only for the marks of a chart."""
    parts = Phrase(text).parts
    return Phrase(*(p if isinstance(p, str) else _shown(graph, p) for p in parts))


def _shown(graph: Graph, name: Name) -> Name:
    return name if isinstance(name.node, Label | Formula) else Name(label_of(graph, name.node))
