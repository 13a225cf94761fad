"""Moralization, step by step, and separation by way of the moral ancestral graph."""

from dataclasses import replace
from itertools import islice

from indep.core import words
from indep.figures import focus
from indep.figures.scene import Scene, View, label, listed, mentions, stated
from indep.figures.views.graphs import build_view
from indep.figures.views.separation import asked, posed, verdict_scene
from indep.structure.moral import Moralization
from indep.structure.question import Question

MOST_TOLD = 3


def _marriages(result: Moralization) -> str:
    graph = result.graph
    lines = [
        f"{label(graph, m.u)} and {label(graph, m.v)} "
        + mentions(graph, m.children + m.colliders)(m.why)
        for m in result.added[:MOST_TOLD]
    ]
    if rest := len(result.added) - len(lines):
        lines.append(f"and {words.count(rest, 'more pair')}")
    return "\n".join(lines) or "no parents are unmarried"


def _married(result: Moralization, scene: Scene, directed: bool) -> Scene:
    """The scene with the added edges, and with or without the directions of the others."""
    edges = result.ancestral.edges
    if not directed:
        edges = tuple({frozenset((u, v)): (u, "--", v) for u, _, v in edges}.values())
    scene = replace(scene, graph=result.ancestral, edges=edges, extra=[], edge_looks={})
    for marriage in result.added:
        scene.add((marriage.u, "--", marriage.v), "added")
    return scene


@build_view.register
def _moralization(result: Moralization) -> View:
    graph, claim = result.graph, result.claim
    focus.refuse_if_huge(len(result.moral.nodes), result.moral._wiring.edge_count)
    marry = "join collider paths" if graph.kind == "admg" else "marry parents"
    if claim is None:
        lost = [stated(graph, each) for each in islice(result.lost(), 2)]
        caption = f"lost, for example: {' and '.join(lost)}" if lost else "no independence is lost"
        frames = [
            Scene(graph, "The graph"),
            _married(result, Scene(graph, f"Moralize 1: {marry}", _marriages(result)), True),
            _married(result, Scene(graph, "Moralize 2: drop directions", caption), False),
        ]
        return View(frames, stage=graph, sequence=True)

    question, verdict = Question(graph, *claim.parts), result.verdict
    assert verdict is not None
    dropped = listed(graph, result.dropped)
    first = posed(question, "1: keep the ancestors", f"dropped: {dropped or 'none'}")
    second = replace(
        first, title=f"2: {marry}", caption=_marriages(result), looks=dict(first.looks)
    )
    first.mark(result.dropped, "faded")
    last = verdict_scene(verdict)
    last.title = f"3: drop directions; {'separated' if verdict.separated else 'connected'}"
    last.notes = []
    last.matter = [
        *(last.matter or ()),
        *(c for m in result.added for c in m.children),
        *result.ancestral.nodes,
    ]
    frames = [first, _married(result, second, True), _married(result, last, False)]
    title = stated(graph, claim.independence) if verdict.separated else asked(question)
    return View(
        frames, f"{title}, by the moral ancestral graph", stage=graph._member, sequence=True
    )
