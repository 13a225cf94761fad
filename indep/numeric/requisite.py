"""The tables of a Bayesian network that a query needs. Table k is that of variable k."""

from collections import defaultdict
from collections.abc import Collection, Container, Iterable, Sequence

from indep.numeric.elimination import Table


def above(tables: Sequence[Table], nodes: Iterable[int], evidence: Container[int]) -> list[int]:
    """`nodes`, and the ancestors that no observation hides from them."""
    found = list(nodes)
    seen = set(found)
    for node in found:
        for parent in tables[node][0]:
            if parent not in seen and parent not in evidence:
                seen.add(parent)
                found.append(parent)
    return found


def requisite(tables: Sequence[Table], asked: list[int], evidence: Collection[int]) -> list[int]:
    """The tables that Bayes-ball finds requisite.

    This ball only rolls down where it can bounce back from an observation, so it costs as much
    as the ancestors do. `bayes_ball` also visits every descendant, to tell what it reaches.
    """
    children = defaultdict(list)
    for node in above(tables, evidence, evidence):
        for parent in tables[node][0]:
            children[parent].append(node)
    found = list(asked)
    seen = set(found)
    for node in found:
        for parent in tables[node][0]:
            if parent not in seen and parent not in evidence:
                seen.add(parent)
                found.append(parent)
        if node in children and node not in evidence:
            for child in children[node]:
                if child not in seen:
                    seen.add(child)
                    found.append(child)
    return found
