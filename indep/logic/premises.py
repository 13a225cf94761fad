"""Premises as users give them: claims or text, one or several, or a graph's listing."""

from collections.abc import Collection, Iterable, Iterator
from typing import TypeAlias

from indep import limits
from indep.core.arguments import resolve
from indep.core.claim import Claim, ClaimLike, as_claim, parse_claims
from indep.core.graph import Node
from indep.core.results import Listing

Premises: TypeAlias = ClaimLike | Iterable[ClaimLike]


def read_claims(claims: Premises, noun: str = "premises") -> list[Claim]:
    """The claims, in order."""
    found, names, cause = [], 0, f"the {noun} have more"
    for claim in _each(claims):
        found.append(claim)
        limits.PREMISES.check(len(found), cause)
        limits.PREMISE_NAMES.check(names := names + len(claim.variables), cause)
    return found


def _each(claims: Premises) -> Iterator[Claim]:
    if isinstance(claims, Listing):
        claims = claims.generate()
    for item in [claims] if isinstance(claims, str) or not isinstance(claims, Iterable) else claims:
        yield from parse_claims(item) if isinstance(item, str) else [as_claim(item)]


def match_names(claims: list[Claim], nodes: Collection[Node] = ()) -> list[Claim]:
    """Let text name a variable by its `str`: "1" is 1, unless a claim or `nodes` has both."""
    groups = [nodes, *(claim.variables for claim in claims)]
    others = {name: None for group in groups for name in group if not isinstance(name, str)}
    if not others:
        return claims
    spellings = set(map(str, others))
    for group in groups:
        spellings -= {str(name) for name in group if name in others}.intersection(group)
    used = [name for name in {n: None for group in groups for n in group} if name in spellings]
    meaning: dict[Node, Node] = dict(zip(used, resolve(used, others, "variable"), strict=True))

    def matched(claim: Claim) -> Claim:
        x, y, given = ([meaning.get(name, name) for name in part] for part in claim.parts)
        return Claim(x, y, given, negated=claim.negated)

    return list(map(matched, claims))
