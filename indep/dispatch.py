"""The jobs that take any source: a graph, a distribution, data or claims. Its type picks the code.

That code is imported only then, so a question to a graph loads no numpy or pandas.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Set
from typing import TYPE_CHECKING, Any, Literal, overload

from indep.core import words
from indep.core.claim import Claim, ClaimLike, as_claim
from indep.core.claim_text import states_a_claim
from indep.core.distribution import Distribution
from indep.core.graph import Graph, GraphLike, as_graph
from indep.core.progress import track
from indep.core.results import Listing, Report, Verdict
from indep.errors import IndepError
from indep.structure.claims import check_claim
from indep.structure.verdict import GraphVerdict

if TYPE_CHECKING:
    from indep.models import BayesNet, MarkovNet

SourceKind = Literal["a graph", "a distribution", "data", "claims"]


def kind_of(source: Any) -> SourceKind:
    if isinstance(source, Graph):
        return "a graph"
    if isinstance(source, str):
        return "claims" if states_a_claim(source) else "a graph"
    if isinstance(source, Distribution):
        return "a distribution"
    if hasattr(type(source), "columns") or (
        isinstance(source, Mapping) and not isinstance(source, Set)
    ):
        return "data"
    if isinstance(source, Claim) or (isinstance(source, Listing) and source.key == "claims"):
        return "claims"
    if isinstance(source, list | tuple | set | frozenset):
        return "claims" if all(isinstance(item, Claim | str) for item in source) else "a graph"
    return "a graph"


def _classified(source: Any) -> tuple[Any, SourceKind]:
    if isinstance(source, Iterator) and not isinstance(source, Listing):
        source = list(source)  # edges or claims, which only a look can tell apart
    kind = kind_of(source)
    return as_graph(source) if kind == "a graph" else source, kind


def _checkers(kind: SourceKind) -> tuple[Callable[..., Verdict], Callable[..., Report]]:
    """The functions that put a claim, and a Markov property, to this kind of source."""
    if kind == "a distribution":
        from indep.distributions.markov import check_distribution, check_markov_distribution

        return check_distribution, check_markov_distribution
    if kind == "data":
        from indep.data import check_data, check_markov_data

        return check_data, check_markov_data
    if kind == "claims":
        from indep.logic.implication import check_markov_claims, implies

        return implies, check_markov_claims
    return check_claim, _check_markov_graph


def _check_markov_graph(graph: Graph, source: Graph, property: str) -> Report:
    from indep.structure.imaps import check_markov_graph

    return check_markov_graph(graph, source, property)


def _refuse_foreign(options: Mapping[str, Any], checker: Callable[..., Any], kind: str) -> None:
    if options:
        from inspect import signature

        takes = signature(checker).parameters
        if not any(each.kind is each.VAR_KEYWORD for each in takes.values()) and (
            foreign := [option for option in options if option not in takes]
        ):
            raise IndepError(f"{', '.join(foreign)} does not apply when the source is {kind}")


@overload
def check(source: Graph | str, claim: ClaimLike) -> GraphVerdict: ...
@overload
def check(source: Any, claim: ClaimLike, **options: Any) -> Verdict: ...
@overload
def check(source: Any, claim: Iterable[ClaimLike], **options: Any) -> Report: ...
def check(source: Any, claim: ClaimLike | Iterable[ClaimLike], **options: Any) -> Verdict | Report:
    """Does the claim hold in the source, and why? Several claims give a `Report`.

    A graph answers with a shortest active trail, or with where the trails are blocked. A
    distribution answers from its numbers, within `tolerance=`. Data answer by a test, with the
    options of `audit`. Claims answer by a proof, as in `implies`, and take `positive=`.

    >>> print(check("D -> G <- I -> S; G -> L", "D _|_ S | L"))
    D ⊥ S | L is not implied by the graph. This trail is active:
      D → G ← I → S
      G  collider, opened by its observed descendant L
      I  fork, not observed
    """
    source, kind = _classified(source)
    checker, _ = _checkers(kind)
    _refuse_foreign(options, checker, kind)
    if isinstance(claim, str | bytes) or not isinstance(claim, Iterable):
        return checker(source, as_claim(claim), **options)
    claims = [as_claim(each) for each in words.in_order(claim)]
    if kind == "data":  # tests of several claims are corrected together
        from indep.data import check_data_claims

        return check_data_claims(source, claims, **options)
    each_claim = track(claims, "claims", len(claims))
    return Report(tuple(checker(source, each, **options) for each in each_claim))


def check_markov(g: GraphLike, source: Any, property: str = "global", **options: Any) -> Report:
    """Is the source Markov with respect to g? That is, do g's statements all hold in it?

    The source is another graph, a distribution, data, or a list of claims.

    >>> check_markov("A -> B -> C; A -> C", "A -> B -> C").holds
    True
    >>> print(check_markov("A -> B -> C", "A -> B <- C").violations[0].claim)
    C ⊥ A | B
    """
    graph = as_graph(g)
    source, kind = _classified(source)
    _, checker = _checkers(kind)
    _refuse_foreign(options, checker, kind)
    return checker(graph, source, property, **options)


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
    from indep.structure.moral import moral_graph

    return moral_graph(as_graph(g))
