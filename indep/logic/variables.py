"""The variables of a problem, cut down to those that matter and numbered for bit masks.

Two reductions change no answer. Variables that stand together in every statement act as one
block. And if no premise with both sides among the relevant variables is conditioned on any other,
then the others may as well be constants.
"""

from collections.abc import Iterable, Sequence
from typing import TypeAlias

from indep import limits
from indep.core.claim import Claim
from indep.core.graph import Node
from indep.logic.triples import Triple, members

Places: TypeAlias = dict[Node, list[tuple[int, int]]]  # which statement, and which of its sets


class Variables:
    """`blocks[k]` holds the variables of bit k. The first `size` blocks bear on the goals,
    the nearest first."""

    def __init__(self, premises: Sequence[Claim], goals: Sequence[Claim]):
        places: Places = {}
        for number, claim in enumerate([*premises, *goals]):
            for side, part in enumerate(claim.parts):
                for name in part:
                    places.setdefault(name, []).append((number, side))
        relevant = _relevant(premises, (name for goal in goals for name in goal.variables), places)
        blocks: dict[object, list[Node]] = {}
        for name in [*relevant, *(name for name in places if name not in relevant)]:
            blocks.setdefault(tuple(places[name]), []).append(name)
        self.names = tuple(places)
        self.blocks = list(blocks.values())
        limits.PREMISE_VARIABLES.check(len(self.blocks))
        self.size = sum(block[0] in relevant for block in self.blocks)
        self._number = {name: k for k, block in enumerate(self.blocks) for name in block}
        self._claims: dict[Triple, Claim] = {}  # proofs from one theory share most steps

    def triple(self, claim: Claim) -> Triple:
        x, y, z = (sum(1 << k for k in {self._number[n] for n in part}) for part in claim.parts)
        return x, y, z

    def claim(self, triple: Triple) -> Claim:
        if triple not in self._claims:
            parts = ({name for k in members(part) for name in self.blocks[k]} for part in triple)
            self._claims[triple] = Claim(*parts)
        return self._claims[triple]


def _relevant(premises: Sequence[Claim], asked: Iterable[Node], places: Places) -> dict[Node, None]:
    """Those asked about, and the given variables of each premise with one on both its sides."""
    relevant: dict[Node, None] = {}
    touched = set()
    for name in (waiting := list(asked)):
        if name in relevant:
            continue
        relevant[name] = None
        for number, side in places[name]:
            if side < 2 and number < len(premises) and (number, side) not in touched:
                touched.add((number, side))
                if (number, 1 - side) in touched:
                    waiting += premises[number].parts[2]
    return relevant
