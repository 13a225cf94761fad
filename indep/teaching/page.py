"""`explore`: a graph to click and edit, as one page that needs no server and no network.

The page has a small search of its own. Its rule and its sentences are given to it from here.
"""

import os
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from indep import limits
from indep.core import kinds, words
from indep.core.claim import Claim, ClaimLike, as_claim
from indep.core.declarations import FLAGS, ROLES, is_set
from indep.core.edges import ENDS, REVERSED
from indep.core.graph import Edge, Graph, GraphLike, Node, Nodes, as_graph
from indep.core.phrases import Text, join, name
from indep.errors import IndepError
from indep.figures import lettering
from indep.figures.diagram import edge_label, label_of, own_direction
from indep.figures.drawing import check_options
from indep.figures.geometry import Point
from indep.figures.layout import plates
from indep.figures.layout.layout import Layout
from indep.figures.layout.nodes import Form
from indep.figures.themes import style
from indep.figures.writers.svg import FONTS
from indep.io.files import FilePath, write_file
from indep.kernel import HEAD, TAIL
from indep.kernel.search import OBSERVED, OPEN, passes
from indep.structure import roles
from indep.structure.blocking import FEW_BLOCKERS
from indep.structure.trails import REASONS, SIGNS
from indep.teaching.documents import framed, render
from indep.teaching.wording import LEGEND, SENTENCES

TITLE = "Which nodes are independent?"
SPREAD = 1.2  # every node keeps room for a note, where one figure has notes at only a few
_NODE_TEXTS = ("pos", "label", "plate")
_NODE_FLAGS = (*ROLES, *FLAGS, "observed")
_EDGE_TEXTS = ("label", "style", "beta")


@dataclass(frozen=True, repr=False)
class Page:
    """A page about `graph`, made by `explore`. It shows itself in a notebook."""

    graph: Graph
    askable: tuple[Node, ...]
    observable: tuple[Node, ...]
    claim: Claim | None
    title: str
    theme: str
    direction: str | None

    @cached_property
    def html(self) -> str:
        return render("page.html", page=self, legend=LEGEND, data=self._data() | _rules())

    def _data(self) -> dict[str, Any]:
        graph, number = self.graph, self.graph._wiring.number
        names = {node: str(node) for node in graph.nodes}
        if len(set(names.values())) < len(names):  # such as 1 and "1"
            names = {node: f"{number[node]}:{text}" for node, text in names.items()}
        askable, observable = set(self.askable), set(self.observable)
        edge_labels = {
            said.get("label") or said.get("beta", ""): edge_label(said)
            for said in graph.edge_attributes.values()
        }
        in_plates = dict.fromkeys(plate for around in graph.plates.values() for plate in around)
        return {
            "graph": _drawn(graph, names, self.direction),
            "start": self.claim and [[number[node] for node in part] for part in self.claim.parts],
            "notAsked": [names[node] for node in graph.nodes if node not in askable],
            "notObserved": [names[node] for node in graph.observed if node not in observable],
            "observedLatent": [names[node] for node in self.observable if node in graph.latent],
            "edgeLabels": {key: _runs(lettering.written(s)) for key, s in edge_labels.items()},
            "plateLabels": {plate: _runs(plates.label(plate)) for plate in in_plates},
            "plates": {graph.attributes[n]["plate"]: around for n, around in graph.plates.items()},
        }

    def save(self, path: FilePath) -> list[str]:
        """Write the page, and return the name of its file in a list, as `Figure.save` does."""
        path = os.fspath(path)
        if not path.lower().endswith((".html", ".htm")):
            raise IndepError(f"a page is HTML, so end its name with .html, unlike {path!r}")
        write_file(path, self.html)
        return [path]

    def _repr_html_(self) -> str:
        return framed(self.html, self.title)

    def __repr__(self) -> str:
        nodes, edges = len(self.graph.nodes), len(self.graph.edges)
        return f"<Page: {words.count(nodes, 'node')}, {words.count(edges, 'edge')}>"


def _rules() -> dict[str, Any]:
    """What the page knows of separation, of arrow text and of how to say things."""
    marks = (TAIL, HEAD)
    return {
        "passes": [
            [[[passes(seen | opened, a, b) for b in marks] for a in marks] for opened in (0, OPEN)]
            for seen in (0, OBSERVED)
        ],
        "ends": ENDS,
        "signs": SIGNS,
        "reversed": REVERSED,
        "roles": ROLES,
        "attributes": {key: key for key in (*_NODE_FLAGS, *_NODE_TEXTS)}
        | dict.fromkeys(("hidden", "unobserved"), "latent"),
        "textAttributes": _NODE_TEXTS,
        "edgeAttributes": _EDGE_TEXTS,
        "reasons": REASONS,
        "sentences": SENTENCES,
        "serif": FONTS["serif"],
        "limits": {
            "nodes": limits.PAGE_NODES.most,
            "edges": limits.PAGE_EDGES.most,
            "characters": limits.PAGE_TEXT.most,
            "blockers": FEW_BLOCKERS,
        },
    }


def _runs(text: Text) -> list[lettering.Run]:
    return lettering.runs(join(" ", lettering.split(text)), "serif")


def _form(form: Form) -> dict[str, Any]:
    """The shape and lines that the layout made room for. `w` and `h` are half the sides."""
    box, font = form.outline.box, style(form.look).size
    size = {"w": box.width / 2, "h": box.height / 2, "r": form.outline.radius, "font": font}
    return size | ({"lines": list(map(_runs, form.label))} if len(form.label) > 1 else {})


def _drawn(graph: Graph, names: dict[Node, str], direction: str | None) -> dict[str, Any]:
    """The graph with its layout. An edge's `ends` are its marks in the graph that is searched."""
    direction = direction or own_direction(graph)
    layout = Layout(graph, direction=direction, spread=SPREAD, never_dots=graph.nodes)
    number, searched = graph._wiring.number, graph._kernel

    def at(point: Point) -> list[int]:
        return [round(point.real), round(point.imag)]

    def node_data(node: Node) -> dict[str, Any]:
        said = {"latent": ""} if node in graph.latent else {}
        for key, text in graph.attributes.get(node, {}).items():
            if key in _NODE_FLAGS and is_set(text):
                said[key] = ""
            elif key in ("label", "plate") and text:
                said[key] = text
        x, y = at(layout.outlines[node].box.centre)
        label = {"runs": _runs(name(label_of(graph, node))), "form": _form(layout.forms[node])}
        return {"name": names[node], "x": x, "y": y, "said": said, **label}

    def edge_data(edge: Edge) -> dict[str, Any]:
        u, mark, v = number[edge[0]], edge[1], number[edge[2]]
        if graph._member is graph or graph.kind == "cyclic":
            ends = ENDS[mark]
        else:
            ends = next(ends for ends in ENDS.values() if v in searched.linked(u, *ends))
        said = {
            k: t for k, t in graph.edge_attributes.get(edge, {}).items() if t and k in _EDGE_TEXTS
        }
        found = {"u": u, "mark": mark, "v": v, "ends": ends, "said": said}
        if graph._loops.get(edge[0], "none") == graph._loops.get(edge[2]):
            found["inLoop"] = True
        curve = layout.curve(edge)
        return found if len(curve) == 2 else {**found, "curve": list(map(at, curve))}

    return {
        "wrapper": graph._declared,
        "nodes": list(map(node_data, graph.nodes)),
        "edges": list(map(edge_data, graph.edges)),
    }


def explore(
    g: GraphLike,
    claim: ClaimLike | None = None,
    *,
    observe: Nodes | None = None,
    ask: Nodes | None = None,
    title: str | None = None,
    theme: str = "light",
    direction: str | None = None,
) -> Page:
    """A page on which to choose two nodes, observe others, and see the verdict with its reason.

    It opens on `claim`, if there is one. The nodes in `observe` can be observed (by default all
    that are not latent), and those in `ask` chosen (by default all). The graph can be edited there.

    >>> explore("D -> G <- I -> S; G -> L")
    <Page: 5 nodes, 4 edges>
    """
    graph = kinds.require(as_graph(g), "explore")
    check_options(theme, direction)
    limits.PAGE_NODES.check(len(graph.nodes))
    limits.PAGE_EDGES.check(len(graph.edges))
    graph._kernel  # noqa: B018 (a graph that can't be asked is refused now)
    roles.known(graph)  # which refuses a role that has no meaning in this kind of graph
    askable = graph.nodes if ask is None else tuple(graph.ordered(ask))
    chosen = graph.observed if observe is None else graph.ordered(observe)
    observable = tuple(roles.unknown(chosen, graph._constants))
    if len(askable) < 2:
        raise IndepError(f"a page needs at least two nodes to ask about, not {len(askable)}")
    start = None if claim is None else _start(as_claim(claim).on(graph), askable, observable)
    title = TITLE if title is None else words.printable(str(title))
    return Page(graph, askable, observable, start, title, theme, direction)


def _start(claim: Claim, askable: tuple[Node, ...], observable: tuple[Node, ...]) -> Claim:
    x, y, given = claim.parts
    if len(x) + len(y) > 2 or claim.negated:
        raise IndepError(f"a page asks whether one node is independent of another, unlike {claim}")
    for nodes, allowed, verb in ((x + y, askable, "asked about"), (given, observable, "observed")):
        if outside := [node for node in nodes if node not in allowed]:
            raise IndepError(f"{words.names(outside, 8)} can't be {verb} on this page")
    return claim
