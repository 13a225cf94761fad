"""Moralization, step by step, and separation by way of the moral ancestral graph."""

from dataclasses import replace
from itertools import islice

from indep.core import words
from indep.core.phrases import Phrase, Text, join, name, names
from indep.figures import focus
from indep.figures.scene import FEW, Scene, View
from indep.figures.views.graphs import build_view
from indep.figures.views.separation import question_phrase, question_scene, verdict_scene
from indep.structure.moral import Moralization
from indep.structure.question import Question

MOST_MARRIAGES = 3


def _marriages(result: Moralization) -> Text:
    shown = result.added[:MOST_MARRIAGES]
    lines: list[Text] = [Phrase(name(m.u), " and ", name(m.v), " ", m.reason()) for m in shown]
    if rest := len(result.added) - len(lines):
        lines.append(words.more(rest, "pair"))
    return join("\n", lines) or "no parents are unmarried"


def _married(result: Moralization, scene: Scene, directed: bool) -> Scene:
    """The scene with the added edges, and with or without the directions of the others."""
    edges = result.ancestral.edges
    if not directed:
        edges = tuple({frozenset((u, v)): (u, "--", v) for u, _, v in edges}.values())
    scene = replace(scene, graph=result.ancestral, edges=edges, extra=[], edge_looks={}, steps=[])
    for marriage in result.added:
        scene.add((marriage.u, "--", marriage.v), "added")
    return scene


@build_view.register
def _moralization(result: Moralization) -> View:
    graph, claim = result.graph, result.claim
    focus.refuse_if_huge(len(result.moral.nodes), result.moral._wiring.edge_count)
    marry = "join collider paths" if "<->" in graph._member._marks else "marry parents"
    if claim is None:
        lost = [each.phrase(FEW) for each in islice(result.lost(), 2)]
        caption = "lost, for example: " + join(" and ", lost) if lost else "no independence is lost"
        frames = [
            Scene(graph, "The graph"),
            _married(result, Scene(graph, f"Moralize 1: {marry}", _marriages(result)), True),
            _married(result, Scene(graph, "Moralize 2: drop directions", caption), False),
        ]
        return View(frames, shared=graph, sequence=True)

    question, verdict = Question(graph, *claim.parts), result.verdict
    assert verdict is not None
    dropped = names(result.dropped, FEW)
    first = question_scene(question, "1: keep the ancestors", "dropped: " + (dropped or "none"))
    second = replace(
        first, title=f"2: {marry}", caption=_marriages(result), looks=dict(first.looks)
    )
    first.mark(result.dropped, "faded")
    last = verdict_scene(verdict)
    last.title = f"3: drop directions; {'separated' if verdict.separated else 'connected'}"
    last.notes = []
    last.focus = [
        *(last.focus or ()),
        *(c for m in result.added for c in m.children),
        *result.ancestral.nodes,
    ]
    frames = [first, _married(result, second, True), _married(result, last, False)]
    title = claim.independence.phrase(FEW) if verdict.separated else question_phrase(question)
    return View(
        frames, title + ", by the moral ancestral graph", shared=graph._oriented, sequence=True
    )
