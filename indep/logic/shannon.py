"""What Shannon's inequalities add to the axioms.

X ⊥ Y | Z says that the information I(X; Y | Z) = H(XZ) + H(YZ) − H(XYZ) − H(Z) is zero, and no
information is negative. So if a sum of premises has the same entropies as a sum that includes the
goal, the goal holds. A linear program looks for such a balance, and integers confirm it.
"""

from collections import Counter
from fractions import Fraction
from math import lcm
from typing import Any, NamedTuple

from indep.logic.triples import Triple, every_elementary, swapped

MAX_VARIABLES = 8


class Balance(NamedTuple):
    """Two equal sums of informations, with positive multiples. `terms` starts with the goal."""

    zeros: dict[Triple, int]
    terms: dict[Triple, int]


def balance(prices: dict[Triple, int], goal: Triple, size: int) -> Balance | None:
    """The cheapest balance of the goal against the known statements, each of which has a price."""
    from scipy.optimize import linprog
    from scipy.sparse import hstack

    if not prices:
        return None
    others = every_elementary(size)
    solution = linprog(
        [*prices.values(), *[1] * len(others)],
        A_eq=hstack([_columns(list(prices), size), -_columns(others, size)]),
        b_eq=_columns([goal], size).toarray().ravel(),
        method="highs-ds",  # a vertex, whose fractions are simple
    ).x
    if solution is None:
        return None
    shares = {k: Fraction(x).limit_denominator(10**5) for k, x in enumerate(solution) if x > 1e-7}
    scale = lcm(*(share.denominator for share in shares.values()))
    zeros: Counter[Triple] = Counter()
    terms = Counter({goal: scale})
    triples = [*prices, *others]
    for k, share in shares.items():
        (zeros if k < len(prices) else terms)[triples[k]] += int(share * scale)
    return Balance(zeros, terms) if _total(zeros) == _total(terms) else None


def forced(known: list[Triple], size: int) -> list[Triple]:
    """The other elementary statements that seem to be zero whenever the known ones are."""
    from scipy.optimize import linprog
    from scipy.sparse import eye_array, hstack

    listed = {*known, *map(swapped, known)}
    others = [triple for triple in every_elementary(size) if triple not in listed]
    if not known or not others:
        return []
    # Entropies scale freely, so each information that can be positive can reach 1.
    zeros = _columns(known, size).T.tocsr()
    zeros.resize((len(known), 2**size + len(others)))
    caps: Any = hstack([-_columns(others, size).T, eye_array(len(others))])
    bounds: Any = [(None, None)] * 2**size + [(0, 1)] * len(others)
    reached = linprog(
        [0] * 2**size + [-1] * len(others),
        A_ub=caps,
        b_ub=[0] * len(others),
        A_eq=zeros,
        b_eq=[0] * len(known),
        bounds=bounds,
    ).x
    if reached is None:
        return []
    return [triple for triple, x in zip(others, reached[2**size :], strict=True) if x < 0.5]


def _entropies(triple: Triple) -> dict[int, int]:
    x, y, z = triple
    return {x | z: 1, y | z: 1, x | y | z: -1, z: -1}


def _total(multiples: Counter[Triple]) -> Counter[int]:
    total: Counter[int] = Counter()
    for triple, multiple in multiples.items():
        total.update({subset: multiple * sign for subset, sign in _entropies(triple).items()})
    return total


def _columns(triples: list[Triple], size: int) -> Any:
    """A sparse matrix with a row for each set's entropy and a column for each information."""
    from scipy.sparse import coo_array

    entries = [(sign, row, k) for k, t in enumerate(triples) for row, sign in _entropies(t).items()]
    signs, rows, columns = zip(*entries, strict=True)
    return coo_array((signs, (rows, columns)), shape=(2**size, len(triples)))
