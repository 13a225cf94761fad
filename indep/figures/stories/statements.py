"""Lists of claims: a graph's Markov properties, and reports on several claims."""

from itertools import islice

from indep.core.claim import Claim, resolve
from indep.core.graph import Graph, GraphLike, Node, as_graph
from indep.core.results import Report
from indep.errors import IndepError
from indep.figures import lettering
from indep.figures.scene import Chart, Region, Scene, Story, stated
from indep.figures.stories.separation import posed, sides
from indep.figures.stories.telling import first_few, shared_if_small, tell
from indep.structure.question import Question
from indep.structure.statements import Independences, independences


def statement_scene(graph: Graph, claim: Claim) -> Scene:
    """The two sides of a claim, tinted, and what is given."""
    x, y, _ = claim.parts
    scene = posed(Question(graph, *claim.parts), caption=stated(graph, claim))
    scene.regions = [Region(x, "near side"), Region(y, "far side")]
    return scene


@tell.register
def _independences(claims: Independences) -> Story:
    graph = claims.graph.member
    shown, more = first_few(claims)
    scenes = [statement_scene(graph, claim) for claim in shown]
    title = claims.title().partition(" (")[0]
    if not scenes:
        return Story([Scene(graph, title, "there are none")])
    return Story(scenes, title, more, stage=shared_if_small(graph))


@tell.register
def _report(report: Report) -> Story:
    """With a subject, the verdicts that count against it if there are any; otherwise all."""
    against = report.violations + report.undecided
    verdicts, more = first_few((against if report.subject else ()) or report.verdicts)
    # A verdict with several panels of its own is shown by its first.
    panels = [tell(verdict).panels[0] for verdict in verdicts]
    graphs = [panel.graph for panel in panels if isinstance(panel, Scene)]
    stage = shared_if_small(graphs[0]) if graphs and len(set(graphs)) == 1 else None
    summary = lettering.plain(report.summary().rstrip("."))
    if len(panels) < 2:
        return Story(panels or [Chart([])], caption=summary)
    return Story(panels, summary, more, stage=stage)


def markov_properties(g: GraphLike, node: Node = None) -> Story:
    """The pairwise, local and global Markov properties side by side, to `draw`.

    Each panel is one statement about `node`; by default, about a node that makes the point well.
    """
    graph = as_graph(g).member
    about = None if node is None else resolve([node], graph)
    options = list(islice(independences(graph, "local", about=about), 100))
    if not options:
        raise IndepError("there is no local Markov statement to draw: nothing is independent")
    local = max(options, key=lambda claim: min(len(claim.parts[2]), len(claim.parts[1]), 3))
    x, rest, shield = local.parts
    far = next(
        (other for other in rest[::-1] if graph.neighbors([other]).isdisjoint(shield)), rest[-1]
    )
    pairwise = Claim(x, [far], [other for other in graph.ordered([*rest, *shield]) if other != far])
    given = graph.kernel.separator([far], list(x), (), ()) or []
    question = Question(graph, x, (far,), tuple(given))
    if graph.kind == "undirected":
        near_side, far_side = (region.nodes for region in sides(question))
    else:
        apart = graph.kernel.reachable([far], given).union([far])
        near_side = [n for n in graph.nodes if n not in apart and n not in given]
        reached = graph.kernel.reachable(list(near_side), given).union(near_side, given)
        far_side = [n for n in graph.nodes if n not in reached]
    undirected = graph.kind == "undirected"
    rules = {
        "Pairwise": (pairwise, "all other nodes" if undirected else "the other non-descendants"),
        "Local": (local, "its neighbours" if undirected else "its parents"),
        "Global": (Claim(near_side, far_side, given), "any set that separates them"),
    }
    scenes = []
    for title, (claim, rule) in rules.items():
        scenes.append(scene := statement_scene(graph, claim))
        scene.title, scene.caption = title, f"{scene.caption}\ngiven {rule}"
    return Story(scenes, stage=graph, columns=3, description="The three Markov properties.")
