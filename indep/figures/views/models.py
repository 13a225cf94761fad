"""Networks with their tables, and distributions as bars."""

from collections.abc import Sequence
from itertools import islice, product

from indep.core import words
from indep.core.graph import Graph, Node
from indep.core.phrases import Phrase, name, names
from indep.figures.marks import Mark, Text, bounds
from indep.figures.scene import FEW, Chart, Inset, Label, Scene, View, labelled, note
from indep.figures.views import charts
from indep.figures.views.graphs import build_view
from indep.figures.views.separation import question_scene, show_trails, trail_phrase
from indep.models import BayesNet, Factor
from indep.models.gaussian import LinearGaussian
from indep.models.reasoning import Reasoning, Step
from indep.models.variables import assignment, state_text
from indep.structure.question import Question

MOST_TABLES = 12
MOST_ROWS = 12
MOST_COLUMNS = 6
MOST_BARS = 16
MOST_STEPS = 12
_P = name(Label("P"))


def _fixed(marks: list[Mark]) -> Inset:
    return lambda _: marks


def _table(graph: Graph, factor: Factor) -> Inset:
    *parents, node = factor.variables
    states = factor.states[node]
    heading = Phrase(_P, "(", name(node), " | " + names(parents, FEW) if parents else "", ")")
    if len(states) > MOST_COLUMNS or factor.values.size > MOST_ROWS * len(states):
        return note(heading + f":\n{factor.values.size:,} numbers, left out", "aside")
    digits = next(
        (k for k in (2, 3) if abs(factor.values.round(k) - factor.values).max() < 1e-9), 3
    )
    rows = [
        [*map(state_text, key), *(charts.probability(value, digits) for value in values)]
        for key, values in zip(
            product(*(factor.states[parent] for parent in parents)),
            factor.values.reshape(-1, len(states)),
            strict=True,
        )
    ]
    header = [
        *(labelled(graph, name(parent)) for parent in parents),
        *(Phrase(state_text(s)) for s in states),
    ]
    table = charts.table(header, rows, len(parents), labelled(graph, name(node)) if parents else "")
    box = bounds(table)
    return _fixed(
        [
            *table,
            Text(complex(box.centre.real, box.top - 9), labelled(graph, heading), ("cell", "note")),
        ]
    )


@build_view.register
def _network(network: BayesNet) -> View:
    view, graph = build_view(network.graph), network.graph
    (scene,) = view.panels
    assert isinstance(scene, Scene)
    if len(graph.nodes) > MOST_TABLES:
        scene.caption = f"the {len(graph.nodes):,} tables are left out"
        return view
    constants = {node for node in graph.fixed if len(network.states[node]) == 1}
    largest_first = sorted(network.factors.items(), key=lambda item: -item[1].values.size)
    scene.notes = [
        (node, _table(graph, factor)) for node, factor in largest_first if node not in constants
    ]
    view.spread = 1.85
    return view


@build_view.register
def _weighted(model: LinearGaussian) -> View:
    view = build_view(model.graph)
    (scene,) = view.panels
    assert isinstance(scene, Scene)
    if len(model.weights) <= 3 * MOST_TABLES:
        for (u, v), weight in model.weights.items():
            scene.edge_notes[u, "->", v] = note(f"{weight:.2g}".replace("-", "−"))
    return view


def distribution_bars(factor: Factor) -> list[Mark]:
    """A bar for each assignment. A table that does not sum to 1 is normalized."""
    shown = [
        (", ".join(map(state_text, states)), share)
        for states, share in islice(factor.normalize().rows(), MOST_BARS)
    ]
    rest = factor.values.size - len(shown)
    return charts.bars(shown, words.more(rest) if rest else "")


def _chance(x: Sequence[Node], seen: Sequence[Step] = ()) -> Phrase:
    """`P(I | G=g3)`, with only the last three observations."""
    given = assignment((step.variable, step.state) for step in seen[-3:])
    bar = "" if not seen else " | …, " if len(seen) > 3 else " | "
    return Phrase(_P, "(", names(x, FEW), bar, given, ")")


@build_view.register
def _distribution(factor: Factor) -> View:
    title = _chance(factor.variables)
    caption = "" if factor.normalized else "normalized"
    return View([Chart(distribution_bars(factor), title, caption)], description="A bar chart.")


@build_view.register
def _reasoning(reasoning: Reasoning) -> View:
    graph, steps = reasoning.graph, reasoning.steps
    places = list(range(len(steps)))
    del places[MOST_STEPS - 1 : -1]
    panels: list[Scene | Chart] = []
    for k in places:
        step, seen = steps[k], steps[1 : k + 1]
        title, bars = (
            _chance(reasoning.x, seen),
            distribution_bars(step.posterior),
        )
        if graph is None or not reasoning.x:
            panels.append(Chart(bars, title))
            continue
        question = Question(graph, reasoning.x, (), tuple(each.variable for each in seen))
        panels.append(scene := question_scene(question, title, step.kind))
        if trail := step.trail:
            show_trails(scene, [trail])
            scene.caption += ": " + trail_phrase(trail)
        scene.notes = [(reasoning.x[0], _fixed(bars))]
    skipped = len(steps) - len(places)
    caption = f"{words.count(skipped, 'step')} before the last left out" if skipped else ""
    return View(panels, caption=caption, shared=graph, sequence=True)
