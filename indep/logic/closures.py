"""`closure`: everything that the axioms derive from a set of claims."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any

from indep import limits
from indep.core.claim import Claim, ClaimLike, as_claim
from indep.core.graph import Node
from indep.core.progress import track
from indep.core.results import Listing
from indep.errors import IndepError
from indep.logic.elementary import Elementary
from indep.logic.premises import Premises, match_names, read_claims
from indep.logic.triples import Triple, members, singletons


@dataclass(frozen=True, repr=False, eq=False)
class Closure(Listing[Claim]):
    """A set of claims closed under the axioms. `in` takes any claim, listed or not."""

    variables: tuple[Node, ...]
    known: Elementary
    sets: bool = False

    key = "claims"
    limit = 1000

    def generate(self) -> Iterator[Claim]:
        named = _Named(self.variables)
        for x, y, z in self._with_sets() if self.sets else self.known:
            yield Claim.trusted((named[x], named[y], named[z]))

    def _with_sets(self) -> Iterator[Triple]:
        """Grow each statement from the first variables of its sides, adding later ones in order."""
        everything = 2 ** len(self.variables) - 1
        for first_x, first_y, z in self.known:
            stack = [(first_x, first_y, everything & -first_x & ~(first_x | first_y | z))]
            while stack:
                x, y, free = stack.pop()
                yield x, y, z
                for new in singletons(free):
                    free ^= new
                    if (new, y, z | x) in self.known:
                        stack.append((x | new, y, free))
                    if new > first_y and (x, new, z | y) in self.known:
                        stack.append((x, y | new, free))

    def __iter__(self) -> Iterator[Claim]:
        """From the start each time, as for any set."""
        return self.generate()

    def __len__(self) -> int:
        if not self.sets:
            return len(self.known)
        statements = islice(self._with_sets(), limits.CLOSURE_COUNT.most + 1)
        limits.CLOSURE_COUNT.check(count := sum(1 for _ in track(statements, "statements")))
        return count

    @cached_property
    def _bits(self) -> dict[Node, int]:
        return {name: 2**k for k, name in enumerate(self.variables)}

    def __contains__(self, claim: ClaimLike) -> bool:
        (claim,) = match_names([as_claim(claim)], self.variables)
        if claim.negated or not all(name in self._bits for name in claim.variables):
            return False
        return _triple(claim, self._bits) in self.known

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Closure):
            return NotImplemented
        return len(self.known) == len(other.known) and self._elementary == other._elementary

    def __hash__(self) -> int:
        return len(self.known)

    @property
    def _elementary(self) -> frozenset[Claim]:
        return frozenset(Closure(self.variables, self.known))

    def title(self) -> str:
        axioms = "graphoid" if self.known.positive else "semi-graphoid"
        which = "every statement" if self.sets else "the statements about two single variables"
        return f"Closure under the {axioms} axioms ({which})"

    def item_data(self, item: Claim) -> Any:
        return item.to_dict()


class _Named(dict[int, tuple[Node, ...]]):
    """The variables of each mask, worked out once."""

    def __init__(self, variables: tuple[Node, ...]):
        self.variables = variables

    def __missing__(self, mask: int) -> tuple[Node, ...]:
        return self.setdefault(mask, tuple(self.variables[k] for k in members(mask)))


def _triple(claim: Claim, bits: dict[Node, int]) -> Triple:
    x, y, z = (sum(bits[name] for name in part) for part in claim.parts)
    return x, y, z


def closure(premises: Premises, positive: bool = False, *, sets: bool = False) -> Closure:
    """What symmetry, decomposition, weak union and contraction derive from the premises.

    `positive` adds intersection. The list has the statements about two single variables, which
    fix the rest; with `sets` it has them all. A round of the rules on n variables takes n³
    operations on integers of 2ⁿ bits.

    >>> print(closure("X _|_ Y; X _|_ W | Y"))
    Closure under the semi-graphoid axioms (the statements about two single variables):
      X ⊥ Y
      X ⊥ Y | W
      X ⊥ W
      X ⊥ W | Y
    >>> "X _|_ Y, W" in closure("X _|_ Y; X _|_ W | Y")
    True
    """
    claims = match_names(read_claims(premises))
    if negated := [claim for claim in claims if claim.negated]:
        raise IndepError(f"a closure takes no negated claim, as {negated[0].text(12)} is")
    variables = tuple(dict.fromkeys(name for claim in claims for name in claim.variables))
    result = Closure(variables, Elementary(len(variables), positive), sets)
    result.known.add(_triple(claim, result._bits) for claim in claims)
    result.known.close()
    return result
