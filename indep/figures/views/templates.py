"""Answers about plates and time, drawn on a few copies and at the times that matter."""

from collections.abc import Iterable
from dataclasses import replace

from indep.core.graph import Node
from indep.core.phrases import Phrase, braced, names
from indep.figures.scene import FEW, Scene, View
from indep.figures.views.graphs import build_view
from indep.figures.views.separation import verdict_scene
from indep.structure.separators import Constraints, Separator
from indep.structure.templates.members import TemplateBlanket
from indep.structure.templates.separators import TemplateRepair, TemplateSeparator
from indep.structure.templates.unrolling import Unrolling
from indep.structure.templates.verdict import TemplateVerdict, check


def _only_scene(thing: object) -> Scene:
    (scene,) = build_view(thing).panels
    assert isinstance(scene, Scene)
    return scene


def _cropped(scene: Scene, unrolling: Unrolling | None, needed: Iterable[Node]) -> Scene:
    """Without the times before and after those that the scene speaks of."""
    if unrolling is None:
        return scene
    ends = (node for band in scene.bands for edge in band.edges for node in edge[::2])
    graph = unrolling.around([*needed, *ends], spares=not scene.bands)
    return replace(
        scene,
        graph=graph,
        looks={node: look for node, look in scene.looks.items() if node in graph},
        notes=[(node, note) for node, note in scene.notes if node in graph],
        regions=[r._replace(nodes=[n for n in r.nodes if n in graph]) for r in scene.regions],
        focus=[node for node in scene.focus or () if node in graph],
    )


def _verdict_scene(verdict: TemplateVerdict) -> Scene:
    scene, question = verdict_scene(verdict), verdict.question
    if verdict.unrolling and verdict.separated:
        others = {"copies": verdict.graph.plates, "times": verdict.graph.temporal}
        through = " or ".join(other for other, present in others.items() if present)
        scene.caption = Phrase(scene.caption, f"\nno trail through other {through} is active")
    if verdict.unrolling and (trail := verdict.witness):
        # Of a trail that is too long to show, where it turns says the most.
        turns = [k for k, junction in enumerate(trail.junctions) if junction.kind != "chain"]
        around = (node for k in turns for node in trail.nodes[k : k + 3])
        scene.focus = [trail.nodes[0], trail.nodes[-1], *around, *(scene.focus or ())]
    return _cropped(scene, verdict.unrolling, question.x + question.y)


@build_view.register
def _verdict(verdict: TemplateVerdict) -> View:
    return View([_verdict_scene(verdict)])


@build_view.register
def _blanket(blanket: TemplateBlanket) -> View:
    scene = _only_scene(blanket.unrolled)
    scene.title = "Markov blanket of " + names(blanket.x, FEW)
    if blanket.unrolling:
        scene.caption = braced(blanket.roles) if len(blanket.members) <= 2 * FEW else ""
    return View([_cropped(scene, blanket.unrolling, scene.focus or ())])


def _obstacle_scene(constraints: Constraints, title: Phrase) -> Scene:
    scene = _only_scene(Separator(False, None, constraints, None, False))
    return replace(scene, title="No set separates " + title)


@build_view.register
def _separator(found: TemplateSeparator) -> View:
    if found.claim is None:
        return View([_obstacle_scene(found.constraints, found.search.title())])
    scene = _verdict_scene(check(found.search.template.graph, found.claim))
    kind = "smallest" if found.smallest else "minimal"
    opening = f"{kind} separator: " + braced(found.claim.parts[2])
    return View([replace(scene, caption=Phrase(opening, "\n", scene.caption))])


@build_view.register
def _repair(repair: TemplateRepair) -> View:
    before = _verdict_scene(check(repair.graph, repair.original))
    if repair.claim is None:
        x, y, _ = (names(part, FEW) for part in repair.original.parts)
        return View([before, _obstacle_scene(repair.constraints, x + " from " + y)])
    if not repair.add and not repair.drop:
        return View([before])
    after = _verdict_scene(check(repair.graph, repair.claim))
    return View([before, after], "To make it hold, " + repair.changes())
