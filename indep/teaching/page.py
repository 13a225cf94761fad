"""`explore`: a graph to click, as one page that needs no server and no network."""

import base64
import gzip
import json
import os
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from indep.core import words
from indep.core.claim import Claim, ClaimLike, as_claim
from indep.core.graph import Graph, GraphLike, Node, Nodes, as_graph
from indep.errors import IndepError, TooLargeError
from indep.figures import lettering
from indep.figures.drawing import check_options
from indep.figures.focus import refuse_if_unreadable
from indep.figures.scene import label
from indep.figures.writers.svg import to_svg
from indep.io.files import FilePath, write_file
from indep.teaching.answers import Answers, question_count
from indep.teaching.layers import Layers
from indep.teaching.typeset import framed, phrase_html, render

MAX_NODES = 100
MAX_EDGES = 200
MAX_OBSERVABLE = 14
MAX_QUESTIONS = 400_000
TITLE = "Which nodes are independent?"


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

    @property
    def questions(self) -> int:
        return question_count(self.askable, self.observable)

    @cached_property
    def html(self) -> str:
        layers, number = Layers(self.graph), self.graph._wiring.number
        answers = Answers(layers, self.askable, self.observable)
        data: dict[str, Any] = {"reaches": answers.reaches(), "verdicts": answers.verdicts()}
        picture, data["layers"] = layers.picture(self.direction)
        data["nodes"] = self._nodes()
        data["observable"] = [number[node] for node in self.observable]
        data["start"] = (
            [[number[n] for n in part] for part in self.claim.parts] if self.claim else 0
        )
        packed = gzip.compress(json.dumps(data, separators=(",", ":")).encode(), 6, mtime=0)
        return render(
            "page.html",
            page=self,
            picture=picture,
            svg=to_svg(picture, self.theme),
            data=base64.b64encode(packed).decode(),
        )

    def _nodes(self) -> list[dict[str, str]]:
        """Each node's name in the address, and its label as text and as HTML."""
        graph = self.graph
        names = [lettering.plain(node) for node in graph.nodes]
        if len(set(names)) < len(names):  # such as 1 and "1"
            names = [f"{k}:{name}" for k, name in enumerate(names)]
        labels = (label(graph, node) for node in graph.nodes)
        return [
            {"name": name, "text": lettering.unmarked(phrase), "html": phrase_html(phrase)}
            for name, phrase in zip(names, labels, strict=True)
        ]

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
        nodes = words.count(len(self.graph.nodes), "node")
        return f"<Page: {nodes}, {words.count(self.questions, 'question')}>"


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
    that are not latent), and those in `ask` chosen (by default all). Every answer is in the page,
    so its cost is the number of pairs in `ask` times the number of subsets of `observe`.

    >>> explore("D -> G <- I -> S; G -> L")
    <Page: 5 nodes, 80 questions>
    """
    graph = as_graph(g)
    check_options(theme, direction)
    refuse_if_unreadable(graph, "page", MAX_NODES, MAX_EDGES)
    askable = graph._member.nodes if ask is None else tuple(graph._member.ordered(ask))
    observable = graph.observed if observe is None else tuple(graph.ordered(observe))
    if len(askable) < 2:
        raise IndepError(f"a page needs at least two nodes to ask about, not {len(askable)}")
    _refuse_if_too_many(askable, observable)
    start = None if claim is None else _start(as_claim(claim).on(graph), askable, observable)
    title = TITLE if title is None else lettering.plain(title)
    return Page(graph, askable, observable, start, title, theme, direction)


def _refuse_if_too_many(askable: tuple[Node, ...], observable: tuple[Node, ...]) -> None:
    fitting = observable[:MAX_OBSERVABLE]
    while question_count(askable, fitting) > MAX_QUESTIONS:
        fitting = fitting[:-1]
    if fitting == observable:
        return
    room = f"room for {len(fitting)} nodes that can be observed, not {len(observable)}"
    message = (
        f"a page holds every answer, so this one has {room}; name them with --observe "
        f"(in Python, observe=), as in --observe {' '.join(map(words.name, fitting[:3]))}"
    )
    if len(fitting) < MAX_OBSERVABLE:
        message += (
            f". Up to {MAX_OBSERVABLE} fit if --ask (ask=) also names "
            f"the nodes to ask about, say {MAX_OBSERVABLE} or fewer"
        )
    raise TooLargeError(message)


def _start(claim: Claim, askable: tuple[Node, ...], observable: tuple[Node, ...]) -> Claim:
    x, y, given = claim.parts
    if len(x) + len(y) > 2 or claim.negated:
        raise IndepError(f"a page asks whether one node is independent of another, unlike {claim}")
    for nodes, allowed, verb in ((x + y, askable, "asked about"), (given, observable, "observed")):
        if outside := [node for node in nodes if node not in allowed]:
            raise IndepError(f"{words.names(outside, 8)} can't be {verb} on this page")
    return claim
