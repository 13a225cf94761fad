"""Lists of claims: a graph's Markov properties, and reports on several claims."""

from itertools import islice

from indep.core.claim import Claim
from indep.core.graph import Graph, GraphLike, Node, Nodes, as_graph
from indep.core.results import Report
from indep.errors import IndepError
from indep.figures.scene import FEW, Chart, Region, Scene, View
from indep.figures.views.graphs import build_view, first_few, shared_if_small
from indep.figures.views.separation import question_scene
from indep.structure.question import Question
from indep.structure.separation import reachable
from indep.structure.separators import separators
from indep.structure.statements import Independences, independences

MOST_PAIRS = 30
_KINDS = {
    **{kind: f"{kind.capitalize()} Markov statements" for kind in ("local", "pairwise", "global")},
    "minimal": "Testable implications",
}


def statement_scene(graph: Graph, claim: Claim) -> Scene:
    """The two sides of a claim, tinted, and what is given."""
    x, y, given = claim.parts
    scene = question_scene(Question(graph, *claim.parts), caption=claim.phrase(FEW))
    scene.focus = [x[0], y[0], *given, *x, *y]
    scene.regions = [Region(x, "near side"), Region(y, "far side")]
    return scene


@build_view.register
def _independences(claims: Independences) -> View:
    graph = claims.graph._oriented
    shown, more = first_few(claims)
    scenes = [statement_scene(graph, claim) for claim in shown]
    title = _KINDS[claims.property]
    if not scenes:
        return View([Scene(graph, title, "there are none")])
    return View(scenes, title, more, shared=shared_if_small(graph))


@build_view.register
def _report(report: Report) -> View:
    """With a subject, the verdicts that count against it if there are any; otherwise all."""
    against = report.violations + report.undecided
    verdicts, more = first_few((against if report.subject else ()) or report.verdicts)
    # A verdict with several panels of its own is shown by its first.
    panels = [build_view(verdict).panels[0] for verdict in verdicts]
    graphs = [panel.graph for panel in panels if isinstance(panel, Scene)]
    shared = shared_if_small(graphs[0]) if graphs and len(set(graphs)) == 1 else None
    summary = report.summary().rstrip(".")
    if len(panels) < 2:
        return View(panels or [Chart([])], caption=summary)
    return View(panels, summary, more, shared=shared)


def _widened(graph: Graph, claim: Claim) -> Claim:
    """The claim with each side as large as separation allows."""
    _, y, given = map(list, claim.parts)

    def apart_from(nodes: list[Node]) -> list[Node]:
        joined = reachable(graph, nodes, given=given).union(nodes, given)
        return [node for node in graph.observed if node not in joined]

    x = apart_from(y)
    return Claim(x, apart_from(x), given)


def markov_properties(g: GraphLike, about: Nodes | None = None) -> View:
    """The pairwise, local and global Markov properties side by side, to `draw`.

    Each panel is one of the graph's statements, chosen to make its point, or `about` some node.
    """
    graph = as_graph(g)._oriented

    def some(property: str) -> list[Claim]:
        return list(islice(independences(graph, property, about=about), 100))

    def richness(claim: Claim) -> tuple[int, ...]:
        x, y, given = map(len, claim.parts)
        return min(given, 1), min(x, y), min(y, 2), min(given, 2)

    if not (options := some("local")):
        raise IndepError("there is no local Markov statement to draw")
    local = max(options, key=richness)
    x, (*others, far), shield = local.parts
    pairwise = Claim(x, [far], graph.ordered([*others, *shield]))
    # The sets nearest to a node only repeat its local statement, so others are tried too.
    pairs = [(list(claim.parts[0]), list(claim.parts[1])) for claim in some("minimal")[:MOST_PAIRS]]
    claims = (Claim(*p, graph.ordered(z)) for p in pairs for z in islice(separators(graph, *p), 4))
    candidates = [pairwise, *(_widened(graph, claim) for claim in claims)]
    widest = max(candidates, key=lambda claim: (claim not in (local, pairwise), richness(claim)))
    undirected = graph.kind == "undirected"
    rules = {
        "Pairwise": (pairwise, "all other nodes" if undirected else "its other non-descendants"),
        "Local": (local, "its neighbours" if undirected else "its parents"),
        "Global": (widest, "any set that separates them"),
    }
    scenes = []
    for title, (claim, rule) in rules.items():
        scenes.append(scene := statement_scene(graph, claim))
        scene.title, scene.caption = title, scene.caption + f"\ngiven {rule}"
    return View(scenes, shared=graph, columns=3, description="The three Markov properties.")
