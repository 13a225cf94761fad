"""Networks with their tables, and distributions as bars."""

from collections.abc import Iterable, Sequence
from itertools import islice, product

from indep.core import words
from indep.core.graph import Graph, Node
from indep.figures import lettering
from indep.figures.marks import Mark, Text, bounds
from indep.figures.scene import Chart, Inset, Scene, View, label, listed, note
from indep.figures.views import charts
from indep.figures.views.graphs import build_view
from indep.figures.views.separation import path, posed, show_trails
from indep.models import BayesNet, Factor
from indep.models.gaussian import LinearGaussian
from indep.models.reasoning import Reasoning, Step
from indep.structure.question import Question

MOST_TABLES = 12
MOST_ROWS = 12
MOST_COLUMNS = 6
MOST_BARS = 16
MOST_STEPS = 12
_P = lettering.named("P")


def _fixed(marks: list[Mark]) -> Inset:
    return lambda _: marks


def assigned(graph: Graph, pairs: Iterable[tuple[Node, object]]) -> str:
    return ", ".join(f"{label(graph, node)}={lettering.plain(state)}" for node, state in pairs)


def _table(graph: Graph, factor: Factor) -> Inset:
    *parents, node = factor.variables
    states = factor.states[node]
    heading = f"{_P}({label(graph, node)}{' | ' * bool(parents)}{listed(graph, parents)})"
    if len(states) > MOST_COLUMNS or factor.values.size > MOST_ROWS * len(states):
        return note(f"{heading}:\n{factor.values.size:,} numbers, left out", "aside")
    digits = next(
        (k for k in (2, 3) if abs(factor.values.round(k) - factor.values).max() < 1e-9), 3
    )
    rows = [
        [*map(lettering.plain, key), *(charts.probability(value, digits) for value in values)]
        for key, values in zip(
            product(*(factor.states[parent] for parent in parents)),
            factor.values.reshape(-1, len(states)),
            strict=True,
        )
    ]
    header = [label(graph, parent) for parent in parents] + list(map(lettering.plain, states))
    table = charts.table(header, rows, len(parents), label(graph, node) if parents else "")
    box = bounds(table)
    return _fixed([*table, Text(complex(box.centre.real, box.top - 9), heading, ("cell", "note"))])


@build_view.register
def _network(network: BayesNet) -> View:
    view, graph = build_view(network.graph), network.graph
    (scene,) = view.panels
    assert isinstance(scene, Scene)
    if len(graph.nodes) > MOST_TABLES:
        scene.caption = f"the {len(graph.nodes):,} tables are left out"
        return view
    largest_first = sorted(network.factors.items(), key=lambda item: -item[1].values.size)
    scene.notes = [(node, _table(graph, factor)) for node, factor in largest_first]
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
        (", ".join(map(lettering.plain, states)), share)
        for states, share in islice(factor.normalize().rows(), MOST_BARS)
    ]
    rest = factor.values.size - len(shown)
    return charts.bars(shown, f"and {rest:,} more" if rest else "")


def _chance(graph: Graph, x: Sequence[Node], seen: Sequence[Step] = ()) -> str:
    given = assigned(graph, ((step.variable, step.state) for step in seen[-3:]))
    return f"{_P}({listed(graph, x)}{' | ' * bool(seen)}{'…, ' * (len(seen) > 3)}{given})"


@build_view.register
def _distribution(factor: Factor) -> View:
    title = _chance(Graph(), factor.variables)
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
            _chance(graph or Graph(), reasoning.x, seen),
            distribution_bars(step.posterior),
        )
        if graph is None or not reasoning.x:
            panels.append(Chart(bars, title))
            continue
        question = Question(graph, reasoning.x, (), tuple(each.variable for each in seen))
        panels.append(scene := posed(question, title, step.kind))
        if step.trail:
            show_trails(scene, [step.trail])
            scene.caption += f": {path(step.trail)}"
        scene.notes = [(reasoning.x[0], _fixed(bars))]
    skipped = len(steps) - len(places)
    caption = f"{words.count(skipped, 'step')} before the last left out" if skipped else ""
    return View(panels, caption=caption, stage=graph and graph._member, sequence=True)
