"""Equivalence: the members of a class, and two graphs with the claim that tells them apart."""

from itertools import pairwise

from indep.core import words
from indep.core.graph import Graph
from indep.figures.scene import Band, Scene, View, label, stated
from indep.figures.views.graphs import build_view, first_few
from indep.figures.views.separation import verdict_scene
from indep.structure.chordal import PerfectDag
from indep.structure.classes import EquivalentDags
from indep.structure.equivalence import Equivalence


@build_view.register
def _members(dags: EquivalentDags) -> View:
    shown, more = first_few(dags)
    free = {frozenset((u, v)) for u, mark, v in dags.graph.edges if mark == "--"}
    scenes = [
        Scene(dag, edge_looks={e: ("turned",) for e in dag.edges if frozenset(e[::2]) in free})
        for dag in shown
    ]
    key = "all members share the thin arrows" if 0 < len(free) < len(dags.graph.edges) else ""
    caption = "; ".join(filter(None, [more, key])) if free else "it is the only member of its class"
    return View(scenes, dags.title(), caption, stage=shown[0] if shown else None)


@build_view.register
def _equivalence(result: Equivalence) -> View:
    a, b = result.a, result.b
    names = [name[0].upper() + name[1:] for name in result.labels]
    if result.claim is None:
        scenes = [Scene(a, names[0]), Scene(b, names[1])]
        for scene, other in zip(scenes, (b, a), strict=True):
            shared = {*other.edges, *(e[::-1] for e in other.edges if e[1] != "->")}
            scene.edge_looks = {e: ("turned",) for e in scene.graph.edges if e not in shared}
        title = "Equivalent: they imply the same independences"
    else:
        scenes = [verdict_scene(verdict) for verdict in result.verdicts]
        for scene, name, verdict in zip(scenes, names, result.verdicts, strict=True):
            scene.title = f"{name}: {'implied' if verdict.holds else 'not implied'}"
        title = f"Not equivalent: {stated(a, result.claim)}"
    # Both stand on the first one's layout, which makes room for the second one's latent nodes.
    only_b = [node for node in b.nodes if node not in a]
    stage = Graph(a, nodes=[*a.nodes, *only_b]) if only_b else a
    pulls = [edge for edge in b.edges if edge[0] not in a or edge[2] not in a]
    return View(scenes, title, stage=stage, pulls=pulls, columns=2)


@build_view.register
def _perfect(result: PerfectDag) -> View:
    graph, dag = result.graph, result.dag
    if result.claim is None:
        scenes = [Scene(graph, "The graph"), Scene(dag, "As a DAG")]
        return View(scenes, "They have the same independences", stage=graph, sequence=True)
    ring = (*result.cycle, result.cycle[0])
    shown = " — ".join(label(graph, node) for node in ring[:12]) + " …" * (len(ring) > 12)
    cycle = Scene(graph, "A cycle with no chord", shown)
    cycle.bands = [Band([(u, "--", v) for u, v in pairwise(ring)], "active")]
    filled = Scene(graph, "Triangulated", f"with {words.count(len(result.added), 'more edge')}")
    for edge in result.added:
        filled.add(edge, "added")
    added = {frozenset(edge[::2]) for edge in result.added}
    directed = Scene(dag, "A DAG that is an I-map", f"lost: {stated(graph, result.claim)}")
    directed.edge_looks = {e: ("added",) for e in dag.edges if frozenset(e[::2]) in added}
    title = "No DAG has the same independences"
    return View([cycle, filled, directed], title, stage=graph, sequence=True)
