"""An independence oracle: claims go to a model's own graph first, and then to its numbers."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import islice, product
from math import inf, prod
from typing import Any

import numpy as np

from indep import limits
from indep.core import words
from indep.core.claim import Claim
from indep.core.distribution import Distribution
from indep.core.graph import Graph, Node
from indep.core.kinds import require
from indep.core.progress import track
from indep.distributions.dependence import (
    Dependence,
    clear_pairs,
    gaussian_dependence,
    table_dependence,
)
from indep.distributions.margins import Margins
from indep.distributions.verdict import DistributionVerdict
from indep.errors import IndepError, TooLargeError
from indep.models import Factor, Gaussian
from indep.models.elimination import logarithm
from indep.models.network import Network
from indep.models.roles import selection
from indep.models.rounding import NEGLIGIBLE
from indep.models.variables import refuse_large
from indep.structure.roles import separated

TOLERANCE = 1e-9
PLAIN = 8  # a claim on no more variables than this is measured just as it was put
QUICK_CELLS = 2**20  # on a network, a larger claim is first searched for a part that fails:
PARTS = 50  # among this many pairs of variables,
STRATA = 32  # each at this many assignments of the given ones
FAR = 32  # tables that one claim needs


class Oracle:
    """Answers claims about one distribution.

    Every claim is conditioned on the fixed and selected variables: those of the model's own
    `graph`, and those of the graph `against` which the distribution is judged.
    """

    def __init__(
        self, source: Distribution, tolerance: float = TOLERANCE, against: Graph | None = None
    ):
        if not isinstance(source, Factor | Network | Gaussian):
            raise IndepError(
                "expected a distribution (a Factor, BayesNet, MarkovNet or Gaussian), "
                f"not a {type(source).__name__}"
            )
        if not isinstance(tolerance, int | float | np.floating) or not 0 < tolerance < 1:
            raise IndepError(f"the tolerance must be above 0 and below 1, not {tolerance!r}")
        self.source: Factor | Network | Gaussian = source
        self.tolerance = float(tolerance)
        self.variables = dict.fromkeys(source.variables)
        self.graph = None if isinstance(source, Factor) else source._imap
        self.against = Graph() if against is None else self._respelled(against)
        graphs = [self.against] if self.graph is None else [self.against, self.graph]
        known = {node for graph in graphs for node in graph.fixed | graph.selected}
        self.varying = [node for node in self.variables if node not in known]
        self._known = dict.fromkeys(node for node in self.variables if node in known)
        self._selection: dict[Node, int] = {}
        if not isinstance(source, Gaussian):
            for graph in graphs:
                self._selection |= selection(graph, source.states)
            self.margins = Margins(source, self._selection)
        self._conditioned = tuple(filter(self._can_vary, self._known))
        self._intractable = False  # a small margin did not fit, so planning more is wasted time
        self._by_tree = False  # a claim reached far, so a junction tree will serve the next better

    def _respelled(self, graph: Graph) -> Graph:
        """The graph, with its nodes spelled as the distribution's variables are."""
        require(graph, "faithful", "a check against a distribution")
        spelled = {str(variable): variable for variable in self.variables}
        name = {v: v if v in self.variables else spelled.get(str(v), v) for v in graph.nodes}
        if missing := [node for node in graph.observed if name[node] not in self.variables]:
            raise IndepError(
                f"the distribution lacks the nodes {words.names(missing, 8)}; "
                f"its variables are {words.names(self.variables, 8)}"
            )
        if all(old is new for old, new in name.items()):
            return graph
        return Graph(
            [(name[u], mark, name[v]) for u, mark, v in graph.edges],
            nodes=list(name.values()),
            latent=[name[node] for node in graph.latent],
            kind=graph._declared,
            attributes={name[node]: said for node, said in graph.attributes.items()},
        )

    def _can_vary(self, node: Node) -> bool:
        if isinstance(self.source, Gaussian):
            graph = self.source.graph
            return node not in graph.fixed or graph._wiring.number[node] in self.source._held
        return len(self.source.states[node]) > 1

    def _independence(self, claim: Claim) -> Claim:
        """The claim without its negation, and given the fixed and selected variables."""
        if not self._known:
            return claim.independence
        x, y, given = (tuple(v for v in part if v not in self._known) for part in claim.parts)
        return Claim.trusted((x, y, given + self._conditioned))

    def implied(self, claim: Claim) -> bool:
        """Whether the model's own graph has the separation."""
        x, y, given = map(list, self._independence(claim).parts)
        if not (x and y) or self.graph is None:
            return not (x and y)
        if self.graph.temporal:  # the numbers are for just the times that it names
            return self.graph._wiring.separated(x, y, given)
        return separated(self.graph, x, y, given)

    def verdict(self, claim: Claim) -> DistributionVerdict:
        claim = claim.on(self.variables, "variable")
        measured = None if self.implied(claim) else self._measure(self._core(claim))
        independent, doubt = True, ""
        if measured is not None and self._shows(measured):
            independent = False
        elif measured is not None and measured.rounding > max(self.tolerance, NEGLIGIBLE):
            doubt = (
                f"the gap is {measured.gap:.1g}, and rounding in the model's numbers could account "
                f"for one of {min(1, measured.rounding):.1g}"
            )
        holds = None if doubt else independent != claim.negated
        return DistributionVerdict(holds, claim, self.graph, measured, self.tolerance, doubt)

    def _shows(self, dependence: Dependence) -> bool:
        return dependence.gap > max(self.tolerance, dependence.rounding)

    def independent(self, claim: Claim) -> bool:
        """The bare answer, for a job that asks many and can't go on without any of them."""
        if isinstance(self.source, Network) and self.no_zeros and not self._by_tree:
            with suppress(TooLargeError):
                return not self._interact(self.source, self._independence(claim))
        return self.decided(claim)

    def screen(self, variables: list[Node]) -> Callable[[Node, Node], bool]:
        """A quick test that is true of some pairs, each dependent given the other variables."""
        if not (isinstance(self.source, Gaussian) and self.no_zeros and variables):
            return lambda u, v: False
        place = {variable: k for k, variable in enumerate(variables)}
        clear = clear_pairs(self.source, [*variables, *self._conditioned], self.tolerance)
        return lambda u, v: bool(clear[place[u], place[v]])

    def decided(self, claim: Claim) -> bool:
        if (verdict := self.verdict(claim)).holds is None:
            raise IndepError(f"{verdict} A larger tolerance would count that as independence")
        return verdict.holds

    def _interact(self, network: Network, claim: Claim) -> bool:
        """Without zeros, x and y are independent just when their odds ratios are all 1.

        A table that does not tie them together changes no odds ratio. Leaving such tables out
        saves nearly all the work, and moves the gap by a factor of at most four.
        """
        x, y, given = map(list, claim.parts)
        own = {*network.graph._wiring.numbers(x + given)}
        needed = (network.tables[k] for k in network._requisite(x, y + given))
        tables = [table for table in needed if not own.issuperset(table[0])]
        self._by_tree = len(tables) > FAR and self.margins.tree is not None
        used = {network.variables[variable] for scope, _ in tables for variable in scope}
        x, y, given = (
            [node for node in part if node in used and node not in self._selection]
            for part in (x, y, given)
        )
        if not (x and y):
            return False
        sizes = [len(network.states[variable]) for variable in x + y + given]
        refuse_large(sizes, "the claim", limits.CLAIM_CELLS._replace(most=QUICK_CELLS))
        logs = network._log_sum(tables, x + y + given, self._selection).reshape(sizes)
        smaller = Claim.trusted((tuple(x), tuple(y), tuple(given)))
        found = table_dependence(smaller, network.states, logs, network._rounding, False)
        return self._shows(found) or (found.rounding > NEGLIGIBLE and not self.decided(claim))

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
        listed, names, cause = [], 0, f"{what} has more"
        for claim in claims:
            listed.append(claim.on(self.variables, "variable"))
            limits.DISTRIBUTION_CLAIMS.check(len(listed), cause)
            limits.DISTRIBUTION_NAMES.check(names := names + sum(map(len, claim.parts)), cause)
        scopes = [self._core(claim).variables for claim in listed if not self.implied(claim)]
        work = sum(cells for cells in map(self._cells, scopes) if cells <= limits.CLAIM_CELLS.most)
        if isinstance(self.source, Factor):
            work += self.source.values.size * len(set(map(frozenset, scopes)))
        limits.DISTRIBUTION_CELLS.check(work, f"{what} needs {work:,}")
        return listed

    def _cells(self, variables: Iterable[Node]) -> int:
        if isinstance(self.source, Gaussian):
            return len(self.variables) * len(list(variables))
        return prod(len(self.source.states[variable]) for variable in variables)

    @cached_property
    def no_zeros(self) -> bool:
        """Whether the model's own numbers show at a glance that it is positive."""
        if isinstance(self.source, Gaussian):
            return not self.source.graph.deterministic
        if isinstance(self.source, Factor):
            return bool(self.source.values.all())
        return all(values.all() for _, values in self.source.tables)

    def positive(self, variables: list[Node]) -> bool | None:
        """Whether every assignment of these variables is possible. None if too many to tell."""
        if self.no_zeros or isinstance(self.source, Gaussian):
            return self.no_zeros or None
        with suppress(TooLargeError):
            return bool(self.margins.of([*variables, *self.covariates]).min() > -inf)
        return None

    @property
    def covariates(self) -> list[Node]:
        """The fixed variables that the numbers let vary, so that claims hold them in each state."""
        return [node for node in self._conditioned if node not in self._selection]

    def requisite(self, x: Iterable[Node], given: Iterable[Node]) -> tuple[Node, ...]:
        """The given variables, less those that the model's graph makes irrelevant to x."""
        given = list(given)
        if self.graph is None:
            return tuple(given)
        wiring = self.graph._wiring
        touched = set(wiring.requisite(list(x), [*given, *self._conditioned])[1])
        return tuple(variable for variable in given if wiring.number[variable] in touched)

    def _core(self, claim: Claim) -> Claim:
        """An equivalent claim on fewer variables, with the same mutual information."""
        x, y, given = self._independence(claim).parts
        if self.graph is not None and len(x + y + given) > PLAIN:
            y = tuple(filter(set(y).__contains__, self.requisite(x, y + given)))
            x = tuple(filter(set(x).__contains__, self.requisite(y, x + given)))
            given = self.requisite(x + y, given)
        return Claim.trusted((x, y, tuple(v for v in given if v not in self._selection)))

    def _measure(self, claim: Claim) -> Dependence:
        if isinstance(self.source, Gaussian):
            return gaussian_dependence(claim, self.source)
        sizes = [len(self.source.states[variable]) for variable in claim.variables]
        searched = self._intractable or prod(sizes) > QUICK_CELLS
        if searched and (found := self._failing_part(claim)):
            return found
        try:
            refuse_large(sizes, "the claim", limits.CLAIM_CELLS)
            logs = self.margins.of(list(claim.variables))
        except TooLargeError:
            if not searched and (found := self._failing_part(claim)):
                self._intractable = True
                return found
            raise
        underflows = isinstance(self.source, Factor)
        return table_dependence(claim, self.source.states, logs, self.source._rounding, underflows)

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
                for found in filter(self._shows, self._strata(self.source, self._core(pair))):
                    return found
        return None

    def _strata(self, network: Network, claim: Claim) -> Iterator[Dependence]:
        x, y, given = claim.parts
        pair = Claim.trusted((x, y, ()))
        for row in self._possible_rows[: None if given else 1]:
            stratum = {variable: row[variable] for variable in given}
            logs = logarithm(
                network.query(list(x + y), given=stratum | self.margins.selected).values
            )
            found = table_dependence(pair, network.states, logs, network._rounding, True)
            yield replace(found, claim=claim, cell=found.cell | stratum, one_stratum=bool(given))

    @cached_property
    def _possible_rows(self) -> list[dict[Any, Any]]:
        """Without zeros every row is possible, and Gibbs sampling gives some at any size."""
        assert isinstance(self.source, Network)
        given = self.margins.selected
        if self.no_zeros:
            return self.source.sample(STRATA, given=given, method="gibbs", burn_in=0).to_dict(
                "records"
            )
        return self.source.sample(STRATA, given=given).to_dict("records")
