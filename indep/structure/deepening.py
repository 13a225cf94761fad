"""Iterative deepening, which puts the kernel's routes in order of length."""

from collections.abc import Callable, Iterator

from indep.kernel.search import Routes

# Each round lists the shorter routes again. Past this many ports in all, one last round lists
# the rest in any order, which bounds both the memory and the wait between two routes.
BUDGET = 2_000_000


def shortest_first(start: Callable[[], Routes]) -> Iterator[tuple[int, ...]]:
    """Each route of `start()` once, the short ones first."""
    first = start().shortest()
    if first is None:
        return
    done, step, spent = len(first) // 2 - 1, 1, 0  # every route of up to `done` edges is listed
    listed: set[tuple[int, ...]] = set()  # and these, of one edge more
    while spent < BUDGET:
        routes = start()
        routes.longest = done + step
        for route in iter(routes.next, None):
            spent += len(route)
            if len(route) // 2 > done:
                if step > 1:  # the step crossed a gap, and perhaps some lengths beyond it
                    step = max(1, (len(route) // 2 - done) // 2)
                    break
                listed.add(route)
                yield route
            if spent >= BUDGET:
                break
        else:
            if not routes.cut:
                return
            done, step, listed = done + step, 1 if listed else 2 * step, set()
    for route in iter(start().next, None):
        if len(route) // 2 > done and route not in listed:
            yield route
