"""Where to look for a counterexample, from the simplest kind to the least."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from indep.errors import IndepError
from indep.logic.counterexamples.functions import arbitrary, linear
from indep.logic.counterexamples.positive import noisy_parity, walk
from indep.logic.counterexamples.tables import FAIR, Table
from indep.logic.counterexamples.trails import active_trail, separates
from indep.logic.prover import Prover
from indep.logic.triples import Triple, restricted, singletons


def quick(prover: Prover, goal: Triple) -> Table | None:
    """From a graph, or from copies and parities of a bit or two. These are quick to rule out."""

    def attempts() -> Iterator[Table | None]:
        yield active_trail(prover.premises, goal, prover.size, prover.positive)
        if not prover.positive:
            yield from (linear(2, n).search(prover.premises, goal, prover.size) for n in (1, 2))
        yield noisy_parity(prover.premises, goal)

    return _first(attempts())


def thorough(prover: Prover, goal: Triple) -> Table | None:
    """From larger families of functions, or from effects that cancel."""
    problem = prover.premises, goal, prover.size

    def attempts() -> Iterator[Table | None]:
        if not prover.positive:
            yield linear(2, 3).search(*problem)
            yield arbitrary(4).search(*problem)
            yield linear(3, 2).search(*problem)
        yield walk(*problem)
        if not prover.positive:
            yield linear(2, 4).search(*problem)
            yield linear(3, 3).search(*problem)
            yield arbitrary(6).search(*problem)

    return _first(attempts())


def _first(attempts: Iterable[Table | None]) -> Table | None:
    return next(filter(None, attempts), None)


def combined(prover: Prover, goal: Triple, failing: dict[Triple, Table]) -> Table:
    """One table in which all these statements fail, checked against them and the premises."""
    table, *others = failing.values() or [_independent(goal)]
    for triple, other in zip(list(failing)[1:], others, strict=True):
        if table.satisfies([triple]):
            table = table.times(other)
    if not _fits_graph(table, prover.premises):
        table = replace(table, edges=None)
    if (
        not table.satisfies(prover.premises)
        or any(table.satisfies([triple]) for triple in failing)
        or (prover.positive and not table.weights.all())
    ):
        raise AssertionError("a counterexample failed its check")
    return table


def _independent(goal: Triple) -> Table:
    flips = [(next(singletons(side)), FAIR) for side in goal[:2]]
    return Table.of_flips(
        flips, "These are independent fair bits, so every independence holds.", ()
    )


def _fits_graph(table: Table, premises: list[Triple]) -> bool:
    """The graphs of two tables may together have a cycle, or open a trail that neither has."""
    try:
        return not table.edges or separates(table.edges, restricted(premises, table.mask))
    except IndepError:
        return False
