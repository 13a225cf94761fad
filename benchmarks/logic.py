"""Closure beside pgmpy. Run as `python -m benchmarks.logic`, also the share of random problems that
are decided and the number of closed sets on four variables."""

import time
from collections import Counter
from itertools import product

import indep
from benchmarks.harness import job, race
from indep import Claim
from tests.logic.problems import chain, closed_sets, every_claim, random_problems


def agree(graph, ours, theirs):
    """Our statements must be just the graph's separations. pgmpy must have them, among others."""
    true = {claim for claim in every_claim(graph.nodes, sets=True) if indep.check(graph, claim)}
    listed = {Claim(each.event1, each.event2, each.event3) for each in theirs.get_assertions()}
    return set(ours) == true <= listed


@job("closure", target=100)
def closures():
    from pgmpy.independencies import Independencies

    for size in (5, 6):
        premises = list(indep.independences(chain(size)))
        theirs = Independencies(*([list(part) for part in claim.parts] for claim in premises))
        yield race(
            f"chain of {size}",
            lambda premises=premises: list(indep.closure(premises, sets=True)),
            {"pgmpy": theirs.closure},
            same=lambda ours, other, size=size: agree(chain(size), ours, other),
            note="(it also lists false statements)",
        )


def main(number=2000):
    print("variables  premises          positive  proved  refuted  undecided  decided  slowest")
    kinds = [(4, True, 5), (5, True, 8), (4, False, 8), (5, False, 20)]
    for (size, sets, most), positive in product(kinds, (False, True)):
        tally, slowest = Counter(), 0
        for premises, claim in random_problems(size, sets, most, number, seed=2):
            start = time.process_time()
            tally[indep.implies(premises, claim, positive).holds] += 1
            slowest = max(slowest, time.process_time() - start)
        kind = f"1-{most} {'of sets' if sets else 'elementary'}"
        print(
            f"{size:<9}  {kind:16}  {positive!s:8}  {tally[True]:6}  {tally[False]:7}  "
            f"{tally[None]:9}  {1 - tally[None] / number:7.2%}  {slowest:5.2f} s"
        )
    for size in (10, 14, 18):
        start = time.process_time()
        total = len(indep.closure(indep.independences(chain(size))))
        print(f"chain of {size}: {total:,} statements in {time.process_time() - start:.3f} s")
    for positive, published in ((False, 26_424), (True, 6_482)):
        total = len(closed_sets("ABCD", positive))
        print(f"closed sets on 4 variables, positive={positive}: {total:,} (known: {published:,})")


if __name__ == "__main__":
    main()
