"""A query as its evidence arrives, with the kind of reasoning at each step."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import Any, Literal

import numpy as np

from indep.core import words
from indep.core.blocks import Block, Indent, Sentence, Table, more
from indep.core.claim import Claim
from indep.core.graph import Graph, Node, Nodes
from indep.core.phrases import Phrase, Text, names
from indep.core.progress import track
from indep.core.results import Result
from indep.errors import IndepError
from indep.kernel import HEAD
from indep.models.elimination import reduced
from indep.models.factor import SHOWN_ROWS, Factor, decimal
from indep.models.network import Network
from indep.models.roles import without_roles
from indep.models.sequential import log_posteriors
from indep.models.variables import Evidence, State, assignment, chosen, observed, refuse_large
from indep.structure.question import Question
from indep.structure.roles import separated
from indep.structure.trails import Trail, shortest_active_trail

Kind = Literal[
    "prior", "causal", "evidential", "intercausal", "irrelevant", "connected", "observed"
]
SHOWN_STATES = 12


@dataclass(frozen=True)
class Step:
    """The `posterior` once `variable` is seen in `state`. `trail` carried the news to x.

    The first step is the prior, with no variable. Without directions a step is `connected` or
    `irrelevant`, and without a graph it is just `observed`. Reasons are worked out when asked for.
    """

    variable: Node
    state: State
    posterior: Factor
    _graph: Graph | None = field(default=None, repr=False)
    _observations: tuple[Node, ...] = field(default=(), repr=False)
    _number: int = field(default=0, repr=False)

    @property
    def _claim(self) -> Claim:
        earlier = self._observations[: self._number - 1]
        return Claim.trusted(((self.variable,), self.posterior.variables, earlier))

    @property
    def trail(self) -> Trail | None:
        if self._graph is None or not self.posterior.states:
            return None
        question = Question(self._graph, *self._claim.parts)
        return shortest_active_trail(question) if all(question.searched[:2]) else None

    @cached_property
    def _reasoning(self) -> tuple[Kind, Text]:
        if self._graph is None:
            return "observed" if self._number else "prior", ""
        if (trail := self.trail) is None:
            return "irrelevant", self._claim.phrase(6)
        path = trail.line().phrase
        if self._graph.kind == "undirected":
            return "connected", path
        down = np.array(trail.ports[1::2]) & 1 == HEAD
        if down.all():
            return "causal", path
        if (down[:-1] & ~down[1:]).any():
            return "intercausal", path
        return "evidential", path + ", through a common cause" if down[-1] else path

    @property
    def kind(self) -> Kind:
        return self._reasoning[0]

    @property
    def reason(self) -> str:
        return str(self._reasoning[1])

    @property
    def label(self) -> str:
        return str(self._row()[0])

    def _row(self) -> list[Text]:
        seen = assignment([(self.variable, self.state)]) if self._number else "(nothing)"
        return [seen, *map(decimal, self.posterior.values.flat[:SHOWN_STATES]), *self._reasoning]


@dataclass(frozen=True, repr=False)
class Reasoning(Result):
    """P(x | evidence) after each observation. `graph` is None for a joint table."""

    graph: Graph | None
    x: tuple[Node, ...]
    steps: tuple[Step, ...]

    @property
    def posterior(self) -> Factor:
        return self.steps[-1].posterior

    def blocks(self) -> Iterator[Block]:
        cases = [states for states, _ in islice(self.posterior.rows(), SHOWN_STATES)]
        header = [assignment(zip(self.x, states, strict=True)) for states in cases]
        shown, skipped = words.first(self.steps[:-1], SHOWN_ROWS - 1)
        rows = [step._row() for step in (*shown, self.steps[-1])]
        if skipped:
            rows.insert(-1, [f"… {words.more(skipped)}", *[""] * (len(header) + 2)])
        yield Sentence(Phrase("P(", names(self.x), ") as the evidence arrives:"))
        yield Indent([Table(rows, ["evidence", *header, "reasoning", ""])])
        yield from more(self.posterior.values.size - len(header), "state")

    def to_dict(self) -> dict[str, Any]:
        steps = [
            {
                "variable": step.variable,
                "state": step.state,
                "kind": step.kind,
                "reason": step.reason,
                "posterior": step.posterior.to_dict(),
            }
            for step in track(self.steps, "steps", len(self.steps))
        ]
        return {"x": list(self.x), "steps": steps, "posterior": self.posterior.to_dict()}


def explain_query(model: Network | Factor, x: Nodes, *, given: Evidence = None) -> Reasoning:
    """P(x | given) after each observation, in the order given.

    A step is named for a shortest active trail from the new observation to x: causal if it runs
    down the arrows, intercausal if it passes a collider, and otherwise evidential. On a network of
    low treewidth all the steps take one elimination, and on others a query each.

    >>> from indep import example_model
    >>> print(explain_query(example_model("student"), "I", given={"G": "g3", "D": "d1"}))
    P(I) as the evidence arrives:
      evidence   I=i0    I=i1    reasoning
      (nothing)  0.7000  0.3000  prior
      G=g3       0.9211  0.0789  evidential   G ← I
      D=d1       0.8909  0.1091  intercausal  D → G ← I
    """
    if not isinstance(model, Network | Factor):
        raise IndepError(f"a query needs a discrete model, not a {type(model).__name__}")
    asked = chosen(x, model.states)
    seen = observed(model.states, given, asked)
    last = model.query(asked, given=given)  # so that bad evidence fails before the long work
    refuse_large([len(seen) + 1, *last.values.shape], "the list of steps")
    states = {variable: model.states[variable][k] for variable, k in seen.items()}
    graph = posteriors = None
    if isinstance(model, Network):
        varying = {node for node in model.graph.fixed if len(model.states[node]) > 1}
        graph = None if model.graph.temporal else without_roles(model._imap, varying)
        posteriors = _at_once(model, last, seen)
    prior, *later = posteriors or _one_by_one(model, graph, asked, states)
    order = tuple(states)
    steps = (
        Step(variable, states[variable], posterior, graph, order, number)
        for number, (variable, posterior) in enumerate(zip(order, later, strict=True), 1)
    )
    return Reasoning(graph, tuple(asked), (Step(None, None, prior), *steps))


def _at_once(model: Network, last: Factor, seen: dict[Node, int]) -> list[Factor] | None:
    number = model.graph._wiring.number
    selected = {v: k for v, k in model._selected(seen).items() if v in model.graph.selected}
    constant = model._numbered(selected)
    keep = tuple(number[variable] for variable in last.states)
    if not keep or not constant.keys().isdisjoint(keep):
        return None
    evidence = {number[v]: state for v, state in seen.items() if number[v] not in constant}
    tables = reduced(model._bearing([*last.states, *seen, *selected]), constant)
    if (logs := log_posteriors(tables, model._sizes, keep, evidence)) is None:
        return None
    columns = logs.reshape(-1, logs.shape[-1])
    weights = np.exp(columns - columns.max(axis=0))
    values = (weights / weights.sum(axis=0)).T.reshape(-1, *last.values.shape)
    versions = np.cumsum([False, *(number[variable] in evidence for variable in seen)])
    return [Factor.trusted(last.states, values[k], last._rounding) for k in versions]


def _one_by_one(
    model: Network | Factor, graph: Graph | None, asked: list[Node], states: dict[Node, State]
) -> Iterator[Factor]:
    selected = model.graph.selected if isinstance(model, Network) else ()
    seen = {variable: state for variable, state in states.items() if variable in selected}
    yield (posterior := model.query(asked, given=seen))
    for variable, state in track(states.items(), "observations", len(states)):
        known = variable in seen or (graph and separated(graph, [variable], asked, list(seen)))
        seen[variable] = state
        yield (posterior := posterior if known else model.query(asked, given=seen))
