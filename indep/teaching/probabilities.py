"""The problems about a Bayesian network's numbers. Each comes with the tables that it needs."""

from collections.abc import Mapping
from itertools import product
from math import prod
from typing import TYPE_CHECKING, Any

from indep.core.blocks import Block, Indent, Sentence, Table
from indep.core.claim import Claim
from indep.core.graph import Node
from indep.core.phrases import Phrase, join, name, names
from indep.structure.verdict import check_graph
from indep.teaching.problems import Form, Option, Problem

if TYPE_CHECKING:
    from indep.models import BayesNet

Event = Mapping[Node, Any]

MOST_JOINT_CELLS = 36  # of the variables that count, to be worked by hand
VISIBLE_CHANGE = 0.01  # a smaller one could be lost in a student's rounding


def ancestral(model: "BayesNet", nodes: list[Node]) -> list[Node]:
    """The variables whose tables count. Summing out any other gives 1."""
    needed = model.graph.ancestors(nodes).union(nodes)
    return [node for node in model.graph.topological_order() if node in needed]


def fits_by_hand(model: "BayesNet", nodes: list[Node]) -> bool:
    return prod(len(model.states[node]) for node in ancestral(model, nodes)) <= MOST_JOINT_CELLS


def chance(model: "BayesNet", event: Event) -> float:
    return model.query(list(event))[tuple(event.values())]


def conditional(model: "BayesNet", event: Event, given: Event) -> float:
    return chance(model, {**event, **given}) / chance(model, given)


def _probability(event: Event, given: Event | None = None) -> Phrase:
    def listed(states: Event) -> Phrase:
        return join(", ", (name(node) + f" = {state}" for node, state in states.items()))

    return Phrase("P(", listed(event), " | " + listed(given) if given else "", ")")


def _tables(model: "BayesNet", nodes: list[Node]) -> list[Block]:
    tables: list[Block] = []
    for node in ancestral(model, nodes):
        factor, states = model.factors[node], model.states[node]
        parents = factor.variables[:-1]
        rows = [
            [*map(str, case), *(f"{factor[(*case, state)]:.6g}" for state in states)]
            for case in product(*(model.states[parent] for parent in parents))
        ]
        header = [*map(name, parents), *(_probability({node: state}) for state in states)]
        tables.append(Table(rows, header))
    return tables


def _working(model: "BayesNet", x: Node, state: Any, given: Event) -> list[Block]:
    nodes = ancestral(model, [x, *given])
    summed = [node for node in nodes if node != x and node not in given]
    step = (
        "Multiply the tables of "
        + names(nodes)
        + (", and sum over " + names(summed) if summed else "")
    )
    joint = {each: chance(model, {x: each, **given}) for each in model.states[x]}
    rows = [(_probability({x: each, **given}), f"= {p:.4g}") for each, p in joint.items()]
    total = sum(joint.values())
    ratio = f" = {joint[state]:.4g} / {total:.4g} = {joint[state] / total:.3f}."
    return [
        Sentence(step + ":"),
        Indent([Table(rows)]),
        Sentence("So " + _probability({x: state}, given) + ratio),
    ]


def posterior(model: "BayesNet", x: Node, state: Any, given: Event) -> Problem:
    answer = conditional(model, {x: state}, given)
    return Problem(
        "posterior",
        model.graph,
        {"x": x, "state": state, "given": [list(pair) for pair in given.items()]},
        "With these tables, what is " + _probability({x: state}, given) + ", to two decimals?",
        answer,
        f"{answer:.2f}.",
        _working(model, x, state, given),
        Form("number", tolerance=0.006),
        check_graph(model.graph, Claim([x], list(given))),
        tables=_tables(model, [x, *given]),
    )


def explaining_away(model: "BayesNet", x: Node, state: Any, effect: Event, other: Event) -> Problem:
    """What a second cause does to the first, once their common effect is known."""
    both = {**effect, **other}
    before, after = (conditional(model, {x: state}, given) for given in (effect, both))
    answer = "falls" if after < before else "rises"
    ((cause, seen),) = other.items()
    verdict = check_graph(model.graph, Claim([x], [cause], list(effect)))
    asked = "With these tables, does " + _probability({x: state}, effect) + " rise or fall"
    return Problem(
        "explaining-away",
        model.graph,
        {
            "x": x,
            "state": state,
            "given": [list(pair) for pair in effect.items()],
            "learned": [cause, seen],
        },
        asked + " when you also learn that " + name(cause) + f" = {seen}?",
        answer,
        f"It {answer}, from {before:.2f} to {after:.2f}.",
        [
            Sentence(
                "Both are causes of "
                + names(effect)
                + ", so once that is known, news of one is news of the other."
            ),
            *_working(model, x, state, effect),
            *_working(model, x, state, both),
        ],
        Form(
            "one",
            [Option(f"It {way}", way == answer) for way in ("rises", "falls", "stays the same")],
        ),
        verdict,
        tables=_tables(model, [x, *both]),
    )
