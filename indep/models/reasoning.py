"""A query as its evidence arrives, with the kind of reasoning at each step."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from indep.core import words
from indep.core.claim import Claim
from indep.core.graph import Graph, Node, Nodes
from indep.core.progress import track
from indep.core.results import Result
from indep.models.factor import SHOWN_ROWS, Factor, decimal
from indep.models.variables import Evidence, State, assignment, chosen, observed, refuse_large
from indep.structure.trails import Trail
from indep.structure.verdict import check_graph

if TYPE_CHECKING:
    from indep.models.network import Network

Kind = Literal[
    "prior", "causal", "evidential", "intercausal", "irrelevant", "connected", "observed"
]
SHOWN_STATES = 12


@dataclass(frozen=True)
class Step:
    """The `posterior` once `variable` is seen in `state`. `trail` carried the news to x.

    The first step is the prior, with no variable. Without directions a step is `connected` or
    `irrelevant`, and without a graph it is just `observed`.
    """

    variable: Node
    state: State
    kind: Kind
    reason: str
    posterior: Factor
    trail: Trail | None = None

    @property
    def label(self) -> str:
        return "(nothing)" if self.kind == "prior" else assignment([(self.variable, self.state)])


@dataclass(frozen=True, repr=False)
class Reasoning(Result):
    """P(x | evidence) after each observation. `graph` is None for a joint table."""

    graph: Graph | None
    x: tuple[Node, ...]
    steps: tuple[Step, ...]

    @property
    def posterior(self) -> Factor:
        return self.steps[-1].posterior

    def title(self) -> str:
        return f"P({words.names(self.x)}) as the evidence arrives"

    def __str__(self) -> str:
        cells = [cell for cell, _ in zip(self.posterior.rows(), range(SHOWN_STATES), strict=False)]
        header = [assignment(zip(self.x, states, strict=True)) for states, _ in cells]
        rows = [["evidence", *header, "reasoning", ""]] + [
            [
                step.label,
                *map(decimal, step.posterior.values.flat[:SHOWN_STATES]),
                step.kind,
                step.reason,
            ]
            for step in self.steps
        ]
        if (skipped := len(self.steps) - SHOWN_ROWS) > 0:
            rows[SHOWN_ROWS:-1] = [[f"… {skipped:,} more", *[""] * (len(header) + 2)]]
        lines = [f"{self.title()}:", *words.columns(rows)]
        if rest := self.posterior.values.size - len(header):
            lines.append(f"… and {words.count(rest, 'more state')}")
        return "\n".join(lines)

    def to_dict(self) -> dict[str, Any]:
        steps = [
            {
                "variable": step.variable,
                "state": step.state,
                "kind": step.kind,
                "reason": step.reason,
                "posterior": step.posterior.to_dict(),
            }
            for step in self.steps
        ]
        return {"x": list(self.x), "steps": steps, "posterior": self.posterior.to_dict()}


def explain_query(model: "Network | Factor", x: Nodes, *, given: Evidence = None) -> Reasoning:
    """P(x | given) after each observation, in the order given. The cost is a query for each.

    A step is named for a shortest active trail from the new observation to x: causal if it runs
    down the arrows, intercausal if it passes a collider, and otherwise evidential.

    >>> from indep import example_model
    >>> print(explain_query(example_model("student"), "I", given={"G": "g3", "D": "d1"}))
    P(I) as the evidence arrives:
      evidence   I=i0    I=i1    reasoning
      (nothing)  0.7000  0.3000  prior
      G=g3       0.9211  0.0789  evidential   G ← I
      D=d1       0.8909  0.1091  intercausal  D → G ← I
    """
    asked = chosen(x, model.states)
    fixed = observed(model.states, given, asked)
    graph = None if isinstance(model, Factor) else model.graph
    last = model.query(asked, given=given)  # so that bad evidence fails before the long work
    refuse_large([len(fixed) + 1, *last.values.shape], "the list of steps")
    steps = [Step(None, None, "prior", "", model.query(asked))]
    seen: dict[Node, State] = {}
    for variable, index in track(fixed.items(), "observations", len(fixed)):
        claim = Claim.trusted(((variable,), tuple(asked), tuple(seen)))
        trail = check_graph(graph, claim).witness if graph and asked else None
        kind, reason = _named(claim, trail) if graph else ("observed", "")
        seen[variable] = state = model.states[variable][index]
        posterior = steps[-1].posterior if kind == "irrelevant" else model.query(asked, given=seen)
        steps.append(Step(variable, state, kind, reason, posterior, trail))
    return Reasoning(graph, tuple(asked), tuple(steps))


def _named(claim: Claim, trail: Trail | None) -> tuple[Kind, str]:
    if trail is None:
        return "irrelevant", claim.text(6)
    if trail.edges[0][1] == "--":
        return "connected", trail.path()
    down = [edge[0] == node for edge, node in zip(trail.edges, trail.nodes, strict=False)]
    if all(down):
        return "causal", trail.path()
    if any(junction.kind == "collider" for junction in trail.junctions):
        return "intercausal", trail.path()
    return "evidential", trail.path() + ", through a common cause" * down[-1]
