"""`confirm`: the graph's verdict reached a second way, by numbers."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from indep.core import words
from indep.core.arguments import as_seed
from indep.core.blocks import Block, Sentence
from indep.core.claim import Claim, ClaimLike, as_claim
from indep.core.graph import Graph, GraphLike, Node, as_graph
from indep.core.kinds import require
from indep.core.results import Result, Verdict
from indep.distributions.exact import partial_covariance
from indep.distributions.unrollings import small_unrolling, wide_unrolling
from indep.structure.claims import check_claim
from indep.structure.roles import known
from indep.structure.templates import verdict as templates
from indep.structure.verdict import GraphVerdict


@dataclass(frozen=True, repr=False)
class Confirmation(Verdict):
    """A verdict from exact arithmetic, with readable `numbers` or an `experiment` if asked for.

    For a template, `unrolled` is the number of nodes in the graph on which it was decided.
    """

    holds: bool
    claim: Claim
    graph: Graph
    covariance: int
    numbers: Result | None = None
    experiment: Result | None = None
    unrolled: int | None = None

    @property
    def structural(self) -> GraphVerdict:
        """The same claim, put to the graph."""
        return check_claim(self.graph, self.claim)

    def blocks(self) -> Iterator[Block]:
        outcome = "holds" if self.holds else "fails"
        model = "a Gaussian model with random parameters"
        if self.unrolled:
            model += f", on an unrolling of {words.count(self.unrolled, 'node')}"
        finding = (
            "is not zero, which proves that the graph does not imply the independence"
            if self.covariance
            else "is exactly zero, as it always is when the graph implies the independence"
        )
        yield Sentence(self.claim.phrase(12) + f" {outcome} in {model}.")
        yield Sentence(f"In exact arithmetic the partial covariance {finding}.")
        for part in (self.numbers, self.experiment):
            if part is not None:
                yield from (Sentence(), *part.blocks())

    def evidence(self) -> dict[str, Any]:
        parts = {"numbers": self.numbers, "experiment": self.experiment}
        shown = {key: part.to_dict() for key, part in parts.items() if part is not None}
        size = {"unrolled_nodes": self.unrolled} if self.unrolled else {}
        return {"independent": not self.covariance, **size, **shown}


def confirm(
    g: GraphLike,
    claim: ClaimLike,
    *,
    seed: int | None = 0,
    numbers: bool = False,
    samples: int | None = None,
) -> Confirmation:
    """Decide a claim by exact arithmetic on random parameters, with no search for trails.

    `numbers` also shows P(X | Z) beside P(X | Y, Z) from random tables. `samples` also draws that
    many rows and tests them. Neither changes `holds`. The cost is a sweep of the ancestors for
    each given node or, if that is cheaper or there are cycles or `--` edges, a sparse elimination.

    >>> confirm("A -> B -> C", "A _|_ C | B").holds, confirm("A -> B -> C", "A _|_ C").holds
    (True, False)
    """
    graph, seed = require(as_graph(g), "confirm"), as_seed(seed)
    if graph.temporal or graph.plates:
        verdict = templates.check(graph, claim)
        claim, cases = verdict.claim, [wide_unrolling(verdict), small_unrolling(verdict)]
    else:
        claim = as_claim(claim).on(graph)
        cases = [(graph, claim)]
    covariance, size = 0, len(cases[0][0].nodes)
    for finite, posed in cases:  # a dependence in any part of a template is one in the whole
        needed = _anterior(finite, posed)
        if not covariance and (covariance := partial_covariance(needed, posed, seed)):
            size = len(finite.nodes)
    table = experiment = None
    if numbers:
        from indep.distributions.readable import readable_numbers

        table = readable_numbers(needed, posed, not covariance, seed)
    if samples is not None:
        from indep.distributions.experiment import run_experiment

        structural = check_claim(graph, claim.independence)
        experiment = run_experiment(structural, needed, posed, samples, seed)
    holds, unrolled = (covariance == 0) != claim.negated, size if len(cases) > 1 else None
    return Confirmation(holds, claim, graph, covariance, table, experiment, unrolled)


def _anterior(graph: Graph, claim: Claim) -> Graph:
    """A member of the class, less the nodes that lead to nothing that is asked about or known."""
    known(graph)  # which refuses a deterministic node where there are no parents
    member = graph._member
    if member.kind == "undirected":
        return member
    starts: list[Node] = [*claim.variables, *member.fixed, *member.selected]
    if "--" in member._marks:
        starts += (node for u, mark, v in member.edges if mark == "--" for node in (u, v))
    kept = {*starts, *member.ancestors(starts)}
    # A function keeps its hidden parents, and so the nodes that share them.
    spouses = list(member.spouses(list(kept & member.deterministic)))
    return member.subgraph([*kept, *spouses])
