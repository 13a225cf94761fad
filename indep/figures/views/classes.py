"""Equivalence: the members of a class, and two graphs with the claim that tells them apart."""

from itertools import pairwise

from indep.core import words
from indep.core.blocks import TrailLine
from indep.core.edges import identity
from indep.core.graph import Graph
from indep.core.phrases import Text
from indep.figures.scene import FEW, Band, Scene, View, note
from indep.figures.views.graphs import build_view, first_few
from indep.figures.views.separation import verdict_scene
from indep.structure.chordal import PerfectDag
from indep.structure.classes import EquivalentDags
from indep.structure.equivalence import Equivalence
from indep.structure.orient import ForcedArrow, Orientation

CYCLE_NODES = 12


@build_view.register
def _members(dags: EquivalentDags) -> View:
    shown, more = first_few(dags)
    free = {frozenset((u, v)) for u, mark, v in dags.graph.edges if mark == "--"}
    scenes = [
        Scene(dag, edge_looks={e: ("turned",) for e in dag.edges if frozenset(e[::2]) in free})
        for dag in shown
    ]
    key = "all members share the thin arrows" if 0 < len(free) < len(dags.graph.edges) else ""
    caption = "; ".join(filter(None, [more, key])) if free else "there is no other"
    return View(scenes, dags.title(), caption, shared=shown[0] if shown else None)


@build_view.register
def _orientation(result: Orientation) -> View:
    before = Scene(result.graph, "The graph")
    forced = words.count(len(result.forced), f"forced {result.noun}")
    after = Scene(result.oriented, f"With {forced}")
    known = {frozenset(edge[::2]) for edge in result.known}
    after.edge_looks = {e: ("added",) for e in result.oriented.edges if frozenset(e[::2]) in known}
    for each in result.forced:
        after.edge_looks[each.edge] = ("turned",)
        if isinstance(each, ForcedArrow):
            after.edge_notes[each.edge] = note(f"rule {each.rule}")
    before.focus = after.focus = [node for edge in after.edge_looks for node in edge[::2]] or None
    legend = {"added": "known"} if result.known else {}
    legend |= {"turned": "forced"} if result.forced else {}
    return View([before, after], shared=result.oriented, legend=legend, columns=2)


@build_view.register
def _equivalence(result: Equivalence) -> View:
    a, b = result.a, result.b
    labels = [label[0].upper() + label[1:] for label in result.labels]
    title: Text
    if result.claim is None:
        scenes = [Scene(a, labels[0]), Scene(b, labels[1])]
        for scene, other in zip(scenes, (b, a), strict=True):
            both = set(map(identity, other.edges))
            scene.edge_looks = {
                e: ("turned",) for e in scene.graph.edges if identity(e) not in both
            }
        title = "Equivalent: they imply the same independences"
    else:
        scenes = [verdict_scene(verdict) for verdict in result.verdicts]
        for scene, label, verdict in zip(scenes, labels, result.verdicts, strict=True):
            scene.title = f"{label}: {'implied' if verdict.holds else 'not implied'}"
        title = "Not equivalent: " + result.claim.phrase(FEW)
    # Both stand on the first one's layout, which makes room for the second one's latent nodes.
    only_b = [node for node in b.nodes if node not in a]
    shared = Graph(a, nodes=[*a.nodes, *only_b]) if only_b else a
    beyond = [edge for edge in b.edges if edge[0] not in a or edge[2] not in a]
    return View(scenes, title, shared=shared, extra_edges=beyond, columns=2)


@build_view.register
def _perfect(result: PerfectDag) -> View:
    graph, dag = result.graph, result.dag
    if result.claim is None:
        scenes = [Scene(graph, "The graph"), Scene(dag, "As a DAG")]
        return View(scenes, "They have the same independences", shared=graph, sequence=True)
    ring = (*result.cycle, result.cycle[0])
    shown = TrailLine(ring, ["—"] * len(result.cycle), CYCLE_NODES).phrase
    cycle = Scene(graph, "A cycle with no chord", shown)
    cycle.bands = [Band([(u, "--", v) for u, v in pairwise(ring)], "active")]
    filled = Scene(graph, "Triangulated", f"with {words.count(len(result.added), 'more edge')}")
    for edge in result.added:
        filled.add(edge, "added")
    added = {frozenset(edge[::2]) for edge in result.added}
    directed = Scene(dag, "A DAG that is an I-map", "lost: " + result.claim.phrase(FEW))
    directed.edge_looks = {e: ("added",) for e in dag.edges if frozenset(e[::2]) in added}
    title = "No DAG has the same independences"
    return View([cycle, filled, directed], title, shared=graph, sequence=True)
