"""Sets of claims to reason about: all of them, or drawn at random."""

from itertools import product
from random import Random

import indep
from indep import Claim


def chain(size):
    return indep.Graph([(f"x{k}", f"x{k + 1}") for k in range(1, size)])


def every_claim(names, sets):
    """With `sets` False, only the claims about two single variables."""
    claims = {}
    for roles in product(range(4), repeat=len(names)):
        x, y, given = ([n for n, r in zip(names, roles, strict=True) if r == k] for k in range(3))
        if x and y and (sets or len(x + y) == 2):
            claims.setdefault(Claim(x, y, given))
    return list(claims)


def closed_sets(names, positive):
    """Every set closed under the axioms, each reached by adding a claim to a smaller one."""
    claims = every_claim(names, sets=False)
    found = {frozenset(): []}
    for closed in (queue := list(found)):
        for claim in (claim for claim in claims if claim not in closed):
            premises = [*found[closed], claim]
            if (larger := frozenset(indep.closure(premises, positive))) not in found:
                found[larger] = premises
                queue.append(larger)
    return found


def random_problems(size, sets, most, number, seed):
    """Between 1 and `most` premises and a claim, all different, drawn uniformly."""
    random = Random(seed)
    claims = every_claim("ABCDEFGH"[:size], sets)
    for _ in range(number):
        *premises, claim = random.sample(claims, random.randint(1, most) + 1)
        yield premises, claim
