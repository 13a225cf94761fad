"""The tables of a Bayesian network that a query needs. Table k is that of variable k."""

from collections.abc import Collection, Container, Iterable, Mapping, Sequence

from indep.models.elimination import Table


def above(tables: Sequence[Table], nodes: Iterable[int], evidence: Container[int]) -> list[int]:
    """`nodes`, and the ancestors that no observation hides from them."""
    return _roll(tables, nodes, evidence, {})


def requisite(tables: Sequence[Table], asked: list[int], evidence: Collection[int]) -> list[int]:
    """The tables that Bayes-ball finds requisite.

    This ball only rolls down where it can bounce back from an observation, so it costs as much
    as the ancestors do. `bayes_ball` also visits every descendant, to tell what it reaches.
    """
    ways_down: dict[int, list[int]] = {}
    for node in above(tables, evidence, evidence):
        for parent in tables[node][0][:-1]:
            if parent not in evidence:
                ways_down.setdefault(parent, []).append(node)
    return _roll(tables, asked, evidence, ways_down)


def _roll(
    tables: Sequence[Table],
    start: Iterable[int],
    evidence: Container[int],
    ways_down: Mapping[int, list[int]],
) -> list[int]:
    """The nodes reached by going up to unobserved parents, and down along `ways_down`."""
    found = list(start)
    seen = set(found)
    for node in found:
        for parent in tables[node][0]:
            if parent not in seen and parent not in evidence:
                seen.add(parent)
                found.append(parent)
        for child in ways_down.get(node, ()):
            if child not in seen:
                seen.add(child)
                found.append(child)
    return found
