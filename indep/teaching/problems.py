"""The problems about a graph: how each is put, and its answer with the library's own reasons."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from typing import Any, Literal, NamedTuple, get_args

from indep.adjustment.verdict import AdjustmentVerdict
from indep.core import typeset, words
from indep.core.blocks import Block, Indent, Sentence, Table
from indep.core.claim import Claim
from indep.core.graph import Graph, Node
from indep.core.phrases import Phrase, Text, braced, join, name, names
from indep.structure.classes import v_structures
from indep.structure.equivalence import equivalent
from indep.structure.factorization import factorization, parameter_count
from indep.structure.moral import explain_moralization
from indep.structure.queries import explain_blanket
from indep.structure.trails import trails
from indep.teaching.levels import Trap
from indep.teaching.traps import Candidate

Topic = Literal[
    "separation",
    "trails",
    "blanket",
    "moralization",
    "parameters",
    "adjustment",
    "posterior",
    "explaining-away",
    "equivalence",
]
TOPICS: tuple[Topic, ...] = get_args(Topic)
MOST_OPTIONS = 10  # Moodle has a grade for each share down to a tenth


class Option(NamedTuple):
    text: Text
    right: bool


class Form(NamedTuple):
    """How a machine marks a problem: by `one` or `several` of the options, or by a `number`."""

    kind: Literal["one", "several", "number"]
    options: Sequence[Option] = ()
    tolerance: float = 0


class NodeCounts(NamedTuple):
    """A graph to draw with a number at each node."""

    graph: Graph
    counts: Mapping[Node, int]


@dataclass(frozen=True)
class Problem:
    """One question about `graph`, and perhaps `other`. It may come with `tables` of numbers.

    `about` and `answer` are plain data; `question`, `short` and `working` say them in words.
    `solved` is what the solution's figure draws.
    """

    topic: Topic
    graph: Graph
    about: dict[str, Any]
    prompt: Phrase
    answer: Any
    outcome: Text
    reasons: Sequence[Block]
    form: Form
    solved: object = field(repr=False, compare=False)
    trap: Trap | None = None
    other: Graph | None = None
    tables: Sequence[Block] = ()

    @property
    def question(self) -> str:
        return str(self.prompt)

    @property
    def short(self) -> str:
        return str(self.outcome)

    @property
    def working(self) -> str:
        return typeset.text(self.reasons)

    def to_dict(self) -> dict[str, Any]:
        said = ("answer", "trap", "short", "working")
        facts = {"topic": self.topic, "question": self.question, **self.about}
        return facts | {key: getattr(self, key) for key in said}


def kept(blocks: Iterable[Block]) -> list[Block]:
    """Blocks that can be read more than once."""
    return [Indent(kept(block.blocks)) if isinstance(block, Indent) else block for block in blocks]


def _yes_or_no(holds: bool) -> str:
    return "Yes." if holds else "No."


def _yes_or_no_form(holds: bool) -> Form:
    return Form("one", [Option("Yes", holds), Option("No", not holds)])


def _several(options: Sequence[Option]) -> Form:
    """Some of the options, in their order, with right and wrong ones among them."""
    right = [k for k, option in enumerate(options) if option.right]
    wrong = [k for k, option in enumerate(options) if not option.right]
    chosen = right[: MOST_OPTIONS - min(len(wrong), 3)]
    chosen += wrong[: MOST_OPTIONS - len(chosen)]
    return Form(
        "several", [*(options[k] for k in sorted(chosen)), Option("none of these", not right)]
    )


def _all_of(nodes: list[Node]) -> Phrase:
    return join(" and ", (names(part) for part in (nodes[:-1], nodes[-1:]) if part))


def _sets(claim: Claim) -> dict[str, Any]:
    x, y = (side[0] if len(side) == 1 else list(side) for side in claim.parts[:2])
    return {"x": x, "y": y, "given": list(claim.parts[2])}


# Each of these takes `which`, the graph's name on the sheet: "the graph", or "graph 2".


def separation(which: str, candidate: Candidate) -> Problem:
    verdict = candidate.verdict
    trap = [Sentence("The trap: " + candidate.warning)] if candidate.trap else []
    return Problem(
        "separation",
        verdict.graph,
        _sets(verdict.claim),
        f"Does {which} imply " + verdict.claim.phrase() + "?",
        verdict.holds,
        _yes_or_no(verdict.holds),
        kept([*verdict.explanation(), *trap]),
        _yes_or_no_form(verdict.holds),
        verdict,
        candidate.trap,
    )


def within(which: str, word: str = "in") -> str:
    """Words for a question that names its graph only if the sheet has several."""
    return "" if which == "the graph" else f" {word} {which}"


def active_trails(which: str, graph: Graph, claim: Claim) -> Problem:
    x, y, given = map(list, claim.parts)
    listing = trails(graph, x, y, given=given)
    every = list(listing)
    active = [trail for trail in every if trail.active]
    evidence = "given " + _all_of(given) if given else "when nothing is observed"
    lines: list[Block] = []
    for trail in every:
        state = "active" if trail.active else "blocked"
        lines += trail.line(remark=f" is {state}:"), Indent(trail.reasons())
    between = "List the trails from " + names(x) + " to " + names(y)
    return Problem(
        "trails",
        graph,
        _sets(claim),
        between + f"{within(which)}. Which are active " + evidence + "?",
        [list(trail.nodes) for trail in active],
        f"{words.count(len(every), 'trail')}, {len(active) or 'none'} active.",
        [Indent(lines)],
        _several([Option(trail.line().phrase, trail.active) for trail in every]),
        listing,
    )


def blanket(which: str, graph: Graph, node: Node) -> Problem:
    found = explain_blanket(graph, [node])
    among = " among the observed nodes" if graph.latent else ""
    return Problem(
        "blanket",
        graph,
        {"x": node},
        "Give the Markov blanket of " + name(node) + f"{among}{within(which)}.",
        list(found.roles),
        braced(found.roles) + ".",
        kept(found.blocks()),
        _several([Option(name(v), v in found.roles) for v in graph.observed if v != node]),
        found,
    )


def moralization(which: str, graph: Graph, claim: Claim | None = None) -> Problem:
    """Of the whole graph, or of the part that decides a claim."""
    result = explain_moralization(graph, claim)
    added = [[marriage.u, marriage.v] for marriage in result.added]
    task = Phrase(f"Draw the moral graph{within(which, 'of')}")
    if claim is not None:
        task = f"Draw the moral ancestral graph{within(which, 'of')} for " + claim.phrase()
    # The pairs that one might marry have a neighbour in common.
    around = {node: graph.neighbors([node]) for node in graph.nodes}
    pairs = [
        [u, v]
        for u, v in combinations(graph.nodes, 2)
        if v not in around[u] and around[u] & around[v]
    ]
    return Problem(
        "moralization",
        graph,
        _sets(claim) if claim else {},
        task + ". Which edges are new?",
        added,
        (join(", ", (join(" — ", map(name, pair)) for pair in added)) or "None") + ".",
        kept(result.blocks()),
        _several([Option(join(" — ", map(name, pair)), pair in added) for pair in pairs]),
        result,
    )


def equivalence(which: str, graph: Graph, other: Graph) -> Problem:
    verdict = equivalent(graph, other)
    first, second = v_structures(graph), v_structures(other)
    places = {
        "in both": [v for v in first if v in second],
        "only in the first": [v for v in first if v not in second],
        "only in the second": [v for v in second if v not in first],
    }
    rows = [
        (
            place,
            join("; ", (name(a) + " → " + name(c) + " ← " + name(b) for a, c, b in found))
            or "none",
        )
        for place, found in places.items()
        if found or place == "in both"
    ]
    rule = Sentence("The skeleton is the same, so the v-structures decide:")
    return Problem(
        "equivalence",
        graph,
        {"other": other.to_dict()},
        Phrase(f"Is {which} Markov equivalent to this second one?"),
        verdict.holds,
        _yes_or_no(verdict.holds),
        kept([rule, Indent([Table(rows)]), *verdict.blocks()]),
        _yes_or_no_form(verdict.holds),
        verdict,
        other=other,
    )


def adjustment(which: str, graph: Graph, x: Node, y: Node, verdict: AdjustmentVerdict) -> Problem:
    given = list(verdict.given)
    means = "adjusting for " + _all_of(given) if given else "adjusting for nothing"
    effect = " identify the total effect of " + name(x) + " on " + name(y)
    return Problem(
        "adjustment",
        graph,
        {"x": x, "y": y, "given": given},
        "Does " + means + effect + f"{within(which)}?",
        verdict.holds,
        _yes_or_no(verdict.holds),
        kept(verdict.explanation()),
        _yes_or_no_form(verdict.holds),
        verdict,
    )


def parameters(which: str, graph: Graph, states: Mapping[Node, int]) -> Problem:
    counts = parameter_count(graph, states, per_node=True)
    total, dag = sum(counts.values()), graph._oriented
    lines: list[Block]
    if graph.kind == "undirected":
        rule = "Each complete subset takes the product of (states − 1) over its nodes."
        lines = [Sentence(f"{rule} Counted at the last node of each subset:")]
        rows = [(name(node), f"{count:,}") for node, count in counts.items()]
    else:
        rule = "Each node takes (states − 1) numbers for each assignment of its parents:"
        lines = [*factorization(graph).blocks(), Sentence(rule)]
        rows = []
        for node, count in counts.items():
            sizes = [states[parent] for parent in dag.ordered(dag.parents([node]))]
            product = " × ".join([f"({states[node]} − 1)", *map(str, sizes)])
            rows.append((name(node), f"{product} = {count:,}"))
    joint = f"The full joint table would take {math.prod(states.values()) - 1:,}."
    return Problem(
        "parameters",
        graph,
        {"states": [[node, size] for node, size in states.items()]},
        f"How many free parameters does the model{within(which, 'on')} have, if "
        + _sizes(states)
        + "?",
        total,
        f"{total:,}.",
        kept([*lines, Indent([Table(rows)]), Sentence(joint)]),
        Form("number"),
        NodeCounts(dag, counts),
    )


def _sizes(states: Mapping[Node, int]) -> Phrase:
    clauses = []
    for size in sorted(set(states.values()) - {2}):
        nodes = [node for node in states if states[node] == size]
        clauses.append(_all_of(nodes) + f" {'has' if len(nodes) == 1 else 'have'} {size} states")
    if 2 in states.values():
        clauses.append(Phrase("every other node is binary" if clauses else "every node is binary"))
    *first, last = clauses
    return join("; ", first) + ("; and " if first[1:] else " and ") + last if first else last
