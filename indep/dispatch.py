"""Put a claim, or a graph's Markov property, to a source: a graph, a distribution or data."""

from collections.abc import Iterable, Iterator, Mapping, Set
from typing import TYPE_CHECKING, Any, Literal, overload

from indep.core import words
from indep.core.claim import Claim, ClaimLike, as_claim
from indep.core.claim_text import states_a_claim
from indep.core.graph import Graph, GraphLike, as_graph
from indep.core.progress import track
from indep.core.results import Listing, Report, Verdict
from indep.errors import IndepError
from indep.structure.imaps import check_markov_graph
from indep.structure.moral import moral_graph
from indep.structure.verdict import GraphVerdict, check_graph

if TYPE_CHECKING:
    from indep.models import BayesNet, MarkovNet

SourceKind = Literal["graph", "distribution", "data", "claims"]


def kind_of(source: Any) -> SourceKind:
    """Told without importing the libraries behind the other kinds."""
    if isinstance(source, Graph):
        return "graph"
    if isinstance(source, str):
        return "claims" if states_a_claim(source) else "graph"
    if any(cls.__module__.startswith("indep.models.") for cls in type(source).__mro__):
        return "distribution"
    if hasattr(source, "columns") or (isinstance(source, Mapping) and not isinstance(source, Set)):
        return "data"
    if isinstance(source, Claim) or (isinstance(source, Listing) and source.key == "claims"):
        return "claims"
    if isinstance(source, list | tuple | set | frozenset):
        return "claims" if all(isinstance(item, Claim | str) for item in source) else "graph"
    return "graph"


def _classified(source: Any, options: dict[str, Any]) -> tuple[Any, SourceKind]:
    if isinstance(source, Iterator) and not isinstance(source, Listing):
        source = list(source)  # edges or claims, which only a look can tell apart
    kind = kind_of(source)
    if kind != "graph":
        return source, kind
    if options:
        raise IndepError(f"{', '.join(options)} does not apply when the source is a graph")
    return as_graph(source), kind


@overload
def check(source: Graph | str, claim: ClaimLike) -> GraphVerdict: ...
@overload
def check(source: Any, claim: ClaimLike, **options: Any) -> Verdict: ...
@overload
def check(source: Any, claim: Iterable[ClaimLike], **options: Any) -> Report: ...
def check(source: Any, claim: ClaimLike | Iterable[ClaimLike], **options: Any) -> Verdict | Report:
    """Does the claim hold in the source, and why? Several claims give a `Report`.

    A graph answers with a shortest active trail, or with where the trails are blocked. A
    distribution answers from its numbers, and data by a test; `options` go to those.

    >>> print(check("D -> G <- I -> S; G -> L", "D _|_ S | L"))
    D ⊥ S | L is not implied by the graph. This trail is active:
      D → G ← I → S
      G  collider, opened by its observed descendant L
      I  fork, not observed
    """
    source, kind = _classified(source, options)
    if isinstance(claim, str | bytes) or not isinstance(claim, Iterable):
        return _check_one(source, kind, as_claim(claim), options)
    claims = [as_claim(each) for each in words.in_order(claim)]
    if kind == "data":  # tests of several claims are corrected together
        from indep.data import check_data_claims

        return check_data_claims(source, claims, **options)
    each_claim = track(claims, "claims", len(claims))
    return Report(tuple(_check_one(source, kind, each, options) for each in each_claim))


def _check_one(source: Any, kind: SourceKind, claim: Claim, options: dict[str, Any]) -> Verdict:
    if kind == "distribution":
        from indep.distributions.markov import check_distribution

        return check_distribution(source, claim, **options)
    if kind == "data":
        from indep.data import check_data

        return check_data(source, claim, **options)
    if kind == "claims":
        from indep.logic.implication import implies

        return implies(source, claim, **options)
    return check_graph(source, claim)


def check_markov(g: GraphLike, source: Any, property: str = "global", **options: Any) -> Report:
    """Is the source Markov with respect to g? That is, do g's statements all hold in it?

    The source is another graph, a distribution, data, or a list of claims.

    >>> check_markov("A -> B -> C; A -> C", "A -> B -> C").holds
    True
    >>> print(check_markov("A -> B -> C", "A -> B <- C").violations[0].claim)
    C ⊥ A | B
    """
    graph = as_graph(g)
    source, kind = _classified(source, options)
    if kind == "distribution":
        from indep.distributions.markov import check_markov_distribution

        return check_markov_distribution(graph, source, property, **options)
    if kind == "data":
        from indep.data import check_markov_data

        return check_markov_data(graph, source, property, **options)
    if kind == "claims":
        from indep.logic.implication import check_markov_claims

        return check_markov_claims(graph, source, property, **options)
    return check_markov_graph(graph, source, property)


@overload
def moralize(g: "BayesNet") -> "MarkovNet": ...
@overload
def moralize(g: Any) -> Graph: ...
def moralize(g: Any) -> "Graph | MarkovNet":
    """Marry the parents of each node and drop the directions, in time linear in the new edges.

    A `BayesNet` gives the `MarkovNet` with the same joint. `explain_moralization` says why.

    >>> print(moralize("A -> C <- B"))
    A -- C; A -- B; C -- B
    """
    if hasattr(g, "to_markov_net"):
        network: MarkovNet = g.to_markov_net()
        return network
    return moral_graph(as_graph(g))
