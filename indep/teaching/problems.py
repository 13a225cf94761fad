"""The kinds of problem: how each is put, and its answer with the library's own reasons."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, get_args

from indep.core import words
from indep.core.claim import Claim
from indep.core.graph import Graph, Node
from indep.figures import lettering
from indep.figures.scene import Scene, View, note
from indep.figures.views import view_of
from indep.structure.blankets import explain_blanket
from indep.structure.classes import v_structures
from indep.structure.equivalence import equivalent
from indep.structure.factorization import factorization, parameter_count
from indep.structure.moral import explain_moralization
from indep.structure.trails import trails
from indep.teaching.levels import Trap
from indep.teaching.traps import Candidate

Topic = Literal["separation", "trails", "blanket", "moralization", "parameters", "equivalence"]
TOPICS: tuple[Topic, ...] = get_args(Topic)


@dataclass(frozen=True)
class Problem:
    """One question about `graph`, and perhaps `other`.

    `about` and `answer` are plain data; `question`, `short` and `working` say them in words.
    `solved` is what the solution's figure draws.
    """

    topic: Topic
    graph: Graph
    about: dict[str, Any]
    question: str
    answer: Any
    short: str
    working: str
    solved: object = field(repr=False, compare=False)
    trap: Trap | None = None
    other: Graph | None = None

    def to_dict(self) -> dict[str, Any]:
        said = ("answer", "trap", "short", "working")
        facts = {"topic": self.topic, "question": self.question, **self.about}
        return facts | {key: getattr(self, key) for key in said}


def _yes_or_no(holds: bool) -> str:
    return "Yes." if holds else "No."


def _all_of(nodes: list[Node]) -> str:
    return " and ".join(words.names(part) for part in (nodes[:-1], nodes[-1:]) if part)


def _sets(claim: Claim) -> dict[str, Any]:
    (x,), (y,), given = claim.parts
    return {"x": x, "y": y, "given": list(given)}


def separation(candidate: Candidate) -> Problem:
    verdict = candidate.verdict
    return Problem(
        "separation",
        verdict.graph,
        _sets(verdict.claim),
        f"Does the graph imply {verdict.claim}?",
        verdict.holds,
        _yes_or_no(verdict.holds),
        verdict.explanation() + f"\nThe trap: {candidate.warning}" * bool(candidate.trap),
        verdict,
        candidate.trap,
    )


def active_trails(graph: Graph, claim: Claim) -> Problem:
    x, y, given = map(list, claim.parts)
    listing = trails(graph, x, y, given=given)
    every = list(listing.generate())
    active = [trail for trail in every if trail.active]
    evidence = f"given {_all_of(given)}" if given else "when nothing is observed"
    lines = []
    for trail in every:
        lines.append(f"  {trail.path()} is {'active' if trail.active else 'blocked'}:")
        lines += trail.lines("    ")
    return Problem(
        "trails",
        graph,
        _sets(claim),
        f"List the trails from {words.names(x)} to {words.names(y)}. Which are active {evidence}?",
        [list(trail.nodes) for trail in active],
        f"{words.count(len(every), 'trail')}, {len(active) or 'none'} active.",
        "\n".join(lines),
        listing,
    )


def blanket(graph: Graph, node: Node) -> Problem:
    found = explain_blanket(graph, [node])
    among = " among the observed nodes" * bool(graph.latent)
    return Problem(
        "blanket",
        graph,
        {"x": node},
        f"Give the Markov blanket of {words.name(node)}{among}.",
        list(found.roles),
        f"{words.braced(found.roles)}.",
        str(found),
        found,
    )


def moralization(graph: Graph, claim: Claim | None = None) -> Problem:
    """Of the whole graph, or of the part that decides a claim."""
    result = explain_moralization(graph, claim)
    added = [[marriage.u, marriage.v] for marriage in result.added]
    edges = ", ".join(" — ".join(map(words.name, pair)) for pair in added)
    question = "Draw the moral graph. Which edges are new?"
    steps = view_of(result)
    if claim is not None:
        question = f"Draw the moral ancestral graph for {claim}. Which edges are new?"
    return Problem(
        "moralization",
        graph,
        _sets(claim) if claim else {},
        question,
        added,
        f"{edges or 'None'}.",
        str(result),
        replace(steps, panels=steps.panels[-1:]),  # the last step shows it all
    )


def equivalence(graph: Graph, other: Graph) -> Problem:
    verdict = equivalent(graph, other)
    first, second = v_structures(graph), v_structures(other)
    places = {
        "in both": [v for v in first if v in second],
        "only in the first": [v for v in first if v not in second],
        "only in the second": [v for v in second if v not in first],
    }
    rows = [
        (place, "; ".join("{} → {} ← {}".format(*map(words.name, v)) for v in found) or "none")
        for place, found in places.items()
        if found or place == "in both"
    ]
    lines = ["The skeleton is the same, so the v-structures decide:", *words.columns(rows)]
    return Problem(
        "equivalence",
        graph,
        {"other": other.to_dict()},
        "Is the graph Markov equivalent to this second one?",
        verdict.holds,
        _yes_or_no(verdict.holds),
        "\n".join([*lines, str(verdict)]),
        verdict,
        other=other,
    )


def parameters(graph: Graph, states: Mapping[Node, int]) -> Problem:
    counts = parameter_count(graph, states, per_node=True)
    total, dag = sum(counts.values()), graph._member
    if graph.kind == "undirected":
        rule = "Each complete subset takes the product of (states − 1) over its nodes."
        lines = [f"{rule} Counted at the last node of each subset:"]
        rows = [(words.name(node), f"{count:,}") for node, count in counts.items()]
    else:
        rule = "Each node takes (states − 1) numbers for each assignment of its parents"
        lines = [str(factorization(graph)), f"{rule}:"]
        rows = []
        for node, count in counts.items():
            sizes = [states[parent] for parent in dag.ordered(dag.parents([node]))]
            product = " × ".join([f"({states[node]} − 1)", *map(str, sizes)])
            rows.append((words.name(node), f"{product} = {count:,}"))
    lines += words.columns(rows)
    lines.append(f"The full joint table would take {math.prod(states.values()) - 1:,}.")
    scene = Scene(dag, notes=[(n, note(lettering.plain(f"{c:,}"))) for n, c in counts.items()])
    return Problem(
        "parameters",
        graph,
        {"states": [[node, size] for node, size in states.items()]},
        f"How many free parameters does the model have, if {_sizes(states)}?",
        total,
        f"{total:,}.",
        "\n".join(lines),
        View([scene]),
    )


def _sizes(states: Mapping[Node, int]) -> str:
    clauses = []
    for size in sorted(set(states.values()) - {2}):
        nodes = [node for node in states if states[node] == size]
        clauses.append(f"{_all_of(nodes)} {'has' if len(nodes) == 1 else 'have'} {size} states")
    if 2 in states.values():
        clauses.append(f"every {'other ' * bool(clauses)}node is binary")
    *first, last = clauses
    return f"{'; '.join(first)}{';' * (len(first) > 1)} and {last}" if first else last
