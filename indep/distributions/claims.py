"""Putting claims to a distribution: to its own graph first, and then to its numbers."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice, product
from math import inf, prod
from typing import Any, TypeAlias

from indep.core import words
from indep.core.claim import Claim
from indep.core.graph import Graph, Node
from indep.core.progress import track
from indep.core.results import Verdict
from indep.errors import IndepError, TooLargeError
from indep.models import BayesNet, Factor, Gaussian, MarkovNet
from indep.models.dependence import Dependence, gaussian_dependence, table_dependence
from indep.models.elimination import logarithm
from indep.models.factor import spread
from indep.models.network import Network
from indep.models.planning import MAX_WORK
from indep.models.variables import MAX_CELLS, Array, impossible, refuse_large
from indep.structure.bayes_ball import bayes_ball

Distribution: TypeAlias = Factor | BayesNet | MarkovNet | Gaussian

TOLERANCE = 1e-9
MAX_CLAIMS = 50_000
MAX_NAMES = 10_000_000  # in all the claims of a list
PLAIN = 8  # a claim on no more variables than this is measured just as it was put
MAX_CLAIM_CELLS = 2**24  # measuring a claim takes several tables of its size
QUICK_CELLS = 2**20  # on a network, a larger claim is first searched for a part that fails:
PARTS = 50  # among this many pairs of variables,
STRATA = 32  # each at this many assignments of the given ones


@dataclass(frozen=True, repr=False)
class DistributionVerdict(Verdict):
    """Whether a claim holds in a distribution.

    `dependence` is what was measured, or None if the model's own `graph` settled the claim. It is
    None too for a claim that was too large to measure, and `refusal` then says why.
    """

    claim: Claim
    graph: Graph | None
    dependence: Dependence | None
    tolerance: float
    refusal: str = ""

    @property
    def independent(self) -> bool | None:
        return None if self.holds is None else self.holds != self.claim.negated

    @property
    def exact(self) -> bool:
        """Whether the independence holds even among rare events, so that theorems can use it."""
        measured = self.dependence
        return bool(self.independent) and (not measured or measured.relative_gap <= self.tolerance)

    def __str__(self) -> str:
        claim, measured = self.claim.text(12), self.dependence
        if self.holds is None:
            return f"{claim} is undecided: {self.refusal}."
        opening = f"{claim} {'holds' if self.holds else 'fails'} in the distribution"
        if measured is None:
            return f"{opening}: the model's graph implies the independence, whatever the numbers."
        if self.independent:
            unforeseen = ", although the model's graph does not imply it" * (self.graph is not None)
            return (
                f"{opening}: the numbers show the independence, "
                f"within the tolerance {self.tolerance:g}{unforeseen}."
            )
        where = "The dependence is strongest here:"
        if measured.one_stratum:
            where = "The dependence shows here, in one case of too many to compare:"
        elif measured.claim != self.claim.independence:
            where = f"The dependence shows already in {measured.claim.text(12)}:"
        return "\n  ".join([f"{opening}. {where}", *measured.lines()])

    def evidence(self) -> dict[str, Any]:
        return {
            "independent": self.independent,
            "settled_by": "numbers" if self.dependence else None if self.refusal else "graph",
            "tolerance": self.tolerance,
            "dependence": self.dependence.to_dict() if self.dependence else None,
        }


class Examiner:
    """One distribution, with the margins that its claims have needed so far."""

    def __init__(self, source: Distribution, tolerance: float = TOLERANCE):
        if not isinstance(source, Distribution):
            raise IndepError(
                "expected a distribution (a Factor, BayesNet, MarkovNet or Gaussian), "
                f"not a {type(source).__name__}"
            )
        if not isinstance(tolerance, int | float) or not 0 < tolerance < 1:
            raise IndepError(f"the tolerance must be above 0 and below 1, not {tolerance!r}")
        self.source = source.normalize() if isinstance(source, Factor) else source
        self.graph = None if isinstance(source, Factor) else source.graph
        self.tolerance = float(tolerance)
        self.variables = dict.fromkeys(source.variables)
        self._margins: dict[frozenset[Node], tuple[list[Node], Array]] = {}
        self._cached_cells = 0
        self._intractable = False  # a small margin did not fit, so planning more is wasted time

    def named(self, claim: Claim) -> Claim:
        return claim.on(self.variables, "variable")

    def implied(self, claim: Claim) -> bool:
        """Whether the model's own graph has the separation."""
        return self.graph is not None and self.graph._kernel.separated(*map(list, claim.parts))

    def verdict(self, claim: Claim) -> DistributionVerdict:
        claim = self.named(claim)
        measured = None if self.implied(claim) else self._measure(self._core(claim))
        independent = measured is None or measured.gap <= self.tolerance
        return DistributionVerdict(
            independent != claim.negated, claim, self.graph, measured, self.tolerance
        )

    def verdicts(self, claims: Iterable[Claim], what: str) -> tuple[DistributionVerdict, ...]:
        """A list that is too long is refused. A claim that is too large is undecided."""
        listed = self._planned(claims, what)
        found = []
        for claim in track(listed, "claims", len(listed)):
            try:
                found.append(self.verdict(claim))
            except TooLargeError as error:
                found.append(
                    DistributionVerdict(None, claim, self.graph, None, self.tolerance, str(error))
                )
        return tuple(found)

    def _planned(self, claims: Iterable[Claim], what: str) -> list[Claim]:
        listed, names = [], 0
        for claim in claims:
            listed.append(self.named(claim))
            names += sum(map(len, claim.parts))
            if len(listed) > MAX_CLAIMS or names > MAX_NAMES:
                raise TooLargeError(
                    f"{what} has more than the limit of {MAX_CLAIMS:,} claims, "
                    f"or of {MAX_NAMES:,} names in all"
                )
        scopes = [self._core(claim).variables for claim in listed if not self.implied(claim)]
        work = sum(cells for cells in map(self._cells, scopes) if cells <= MAX_CLAIM_CELLS)
        if isinstance(self.source, Factor):
            work += self.source.values.size * len(set(map(frozenset, scopes)))
        if work > MAX_WORK:
            raise TooLargeError(
                f"{what} needs tables of {work:,} cells in all; the limit is {MAX_WORK:,}"
            )
        return listed

    def _cells(self, variables: Iterable[Node]) -> int:
        if isinstance(self.source, Gaussian):
            return len(self.variables) * len(list(variables))
        return prod(len(self.source.states[variable]) for variable in variables)

    def positive(self, variables: list[Node]) -> bool | None:
        """Whether every assignment of these variables is possible. None if too many to tell."""
        if isinstance(self.source, Gaussian):
            return True
        if not isinstance(self.source, Factor) and all(v.all() for _, v in self.source.tables):
            return True
        with suppress(TooLargeError):
            return bool(self.log_margin(variables).min() > -inf)
        return None

    def requisite(self, x: Iterable[Node], given: Iterable[Node]) -> tuple[Node, ...]:
        """The given variables, less those that the model's graph makes irrelevant to x."""
        given = list(given)
        if self.graph is None:
            return tuple(given)
        needed = bayes_ball(self.graph, list(x), given=given).requisite_observations
        return tuple(variable for variable in given if variable in needed)

    def _core(self, claim: Claim) -> Claim:
        """An equivalent claim on fewer variables, with the same mutual information."""
        x, y, given = claim.parts
        if self.graph is None or len(claim.variables) <= PLAIN:
            return claim.independence
        y = tuple(filter(set(y).__contains__, self.requisite(x, y + given)))
        x = tuple(filter(set(x).__contains__, self.requisite(y, x + given)))
        return Claim.trusted((x, y, self.requisite(x + y, given)))

    def _measure(self, claim: Claim) -> Dependence:
        if isinstance(self.source, Gaussian):
            return gaussian_dependence(claim, self.source)
        sizes = [len(self.source.states[variable]) for variable in claim.variables]
        searched = self._intractable or prod(sizes) > QUICK_CELLS
        if searched and (found := self._failing_part(claim)):
            return found
        try:
            refuse_large(sizes, "the claim", MAX_CLAIM_CELLS)
            logs = self.log_margin(list(claim.variables))
        except TooLargeError:
            if not searched and (found := self._failing_part(claim)):
                self._intractable = True
                return found
            raise
        return table_dependence(claim, self.source.states, logs)

    def _failing_part(self, claim: Claim) -> Dependence | None:
        """A claim fails if it does for one member of each set, or at one assignment of Z."""
        x, y, given = claim.parts
        if not isinstance(self.source, Network):
            return None
        for u, v in islice(product(x, y), PARTS):
            pair = Claim.trusted(((u,), (v,), given))
            if self.implied(pair):
                continue
            with suppress(TooLargeError):
                for found in self._strata(self.source, self._core(pair)):
                    if found.gap > self.tolerance:
                        return found
        return None

    def _strata(self, network: Network, claim: Claim) -> Iterator[Dependence]:
        x, y, given = claim.parts
        for row in self._possible_rows[: None if given else 1]:
            stratum = {variable: row[variable] for variable in given}
            logs = logarithm(network.query(list(x + y), given=stratum).values)
            found = table_dependence(Claim.trusted((x, y, ())), network.states, logs)
            yield replace(found, claim=claim, cell=found.cell | stratum, one_stratum=bool(given))

    @cached_property
    def _possible_rows(self) -> list[dict[Any, Any]]:
        """Without zeros every row is possible, and Gibbs sampling gives some at any size."""
        assert isinstance(self.source, Network)
        if all(values.all() for _, values in self.source.tables):
            return self.source.sample(STRATA, method="gibbs", burn_in=0).to_dict("records")
        return self.source.sample(STRATA).to_dict("records")

    def log_margin(self, variables: list[Node]) -> Array:
        """The logarithm of P(variables), up to a constant, for a discrete distribution."""
        assert not isinstance(self.source, Gaussian)
        key = frozenset(variables)
        if key not in self._margins:
            if self._cached_cells > MAX_CELLS // 8:
                self._margins, self._cached_cells = {}, 0
            if isinstance(self.source, Factor):
                logs = logarithm(self.source.marginal(variables).values)
            else:
                logs = self.source.log_weights(variables, {})
            if logs.max() == -inf:
                raise impossible(None)
            self._margins[key] = variables, logs
            self._cached_cells += logs.size
        return spread(*self._margins[key], variables)

    def matched(self, graph: Graph) -> Graph:
        """The graph, with its observed nodes spelled as the distribution's variables are."""
        if all(node in self.variables for node in graph.observed):
            return graph
        spelled = {str(variable): variable for variable in self.variables} | {
            v: v for v in self.variables
        }
        name = {node: spelled.get(node, spelled.get(str(node), node)) for node in graph.nodes}
        if missing := [node for node in graph.observed if name[node] not in self.variables]:
            raise IndepError(
                f"the distribution lacks the nodes {words.names(missing, 8)}; "
                f"its variables are {words.names(self.variables, 8)}"
            )
        edges = [(name[u], mark, name[v]) for u, mark, v in graph.edges]
        return Graph(edges, nodes=name.values(), latent=[name[node] for node in graph.latent])
