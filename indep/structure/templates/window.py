"""The finite stand-in on which the kernel answers for a template.

It has the constants, a window of times, and an edge for each active walk that leaves the window
and comes back. Walks that never enter the window matter only between constants, and between series
that are asked about at all earlier or later times. For those, the times on each side are folded
onto one time next to the window, or onto one period.
"""

from collections.abc import Hashable, Iterator
from functools import cached_property
from itertools import groupby

from indep.core.edges import ENDS
from indep.kernel import HEAD, TAIL, Wiring
from indep.structure.templates.copies import Copies, Place
from indep.structure.templates.evidence import Evidence, Side
from indep.structure.templates.excursions import TIMELESS, Excursions
from indep.structure.templates.terms import GIVEN

FEW_SERIES = 300  # with more, the excursions cost more than looking a little further back does
DEEPEST = 500_000  # the nodes and edges of a window, past which the excursions are worked out


class Window:
    """`times` with the sides `past` and `future`. The second is None if it can't matter.

    Unless it is `exact`, it lacks the walks that leave it, so it may miss an active one.
    """

    def __init__(
        self, copies: Copies, times: range, past: Side, future: Side | None, *, exact: bool = True
    ):
        self.copies, self.times, self.exact = copies, times, exact
        self.period = len(future.known) if future else 0
        self.with_sides = range(times.start - 1, times.stop + self.period)
        self.places = copies.places(self.with_sides)
        self.number = {place: node for node, place in enumerate(self.places)}
        self.size = len(self.places)  # more nodes will stand for groups of edges
        self.always_known = {n for (k, _), n in self.number.items() if k in copies.always_known}
        self.ends: list[int] = []
        self.folded: dict[tuple[int, ...], int] = {}  # the time that a folded edge takes
        self._join_copies()
        number = self.number.__getitem__
        sides = [(past, times[0], 1), (future, times[-1], -1)] if exact and copies.series else []
        self.sides = [Excursions(copies, side, t, way, number) for side, t, way in sides if side]
        self.returns = [dict(self._returns(side)) for side in self.sides]
        for returns in self.returns:
            self._join_returns(returns)

    def _edge(self, a: int, b: int) -> tuple[int, ...]:
        """Its ports, or none. A node that is always known passes a ball just between arrowheads."""
        if a >> 1 not in self.always_known and b >> 1 not in self.always_known:
            return a, b
        known = [port for port in (a, b) if port >> 1 in self.always_known]
        if any(port & 1 == TAIL for port in known):
            return ()
        return tuple(port - HEAD if port in known else port for port in (a, b))

    def _join(self, a: int, b: int) -> None:
        self.ends += self._edge(a, b)

    def _join_copies(self) -> None:
        number, times, timed = self.number, self.times, self.copies.timed
        for u, v, link in self.copies.joins:
            at_u, at_v = ENDS[link.mark]
            if not (timed[u] and timed[v]):
                for s in self.with_sides if timed[u] else [None]:
                    for t in self.with_sides if timed[v] else [None]:
                        self._join(2 * number[u, s] + at_u, 2 * number[v, t] + at_v)
                continue
            for t in times[link.lag :]:
                self._join(2 * number[u, t - link.lag] + at_u, 2 * number[v, t] + at_v)
            for start, period in ((times.start - 1, 1), (times.stop, self.period)):
                for phase in range(period):
                    a, b = number[u, start + (phase - link.lag) % period], number[v, start + phase]
                    if a != b and (edge := self._edge(2 * a + at_u, 2 * b + at_v)):
                        self.ends += edge
                        self.folded[edge], self.folded[edge[::-1]] = link.lag, -link.lag

    def _returns(self, side: Excursions) -> Iterator[tuple[int, frozenset[int]]]:
        """For each port that a walk can leave by, the ports at which it can come back."""
        for time in self.times[:: side.direction][: self.copies.template.longest_lag]:
            for k in self.copies.series:
                for mark in (TAIL, HEAD):
                    if found := self._exits(side, side.leave(k, time, mark).exits):
                        yield 2 * self.number[k, time] + mark, frozenset(found)

    def _exits(self, side: Excursions, exits: list[int]) -> dict[int, int]:
        """The exits of a passage, by the ports that they are here."""
        found = {}
        for port in exits:
            if port >= TIMELESS:
                found[port - TIMELESS] = port
            elif (place := side.place(port))[1] in self.times:
                found[2 * self.number[place] + (port & 1)] = port
        return found

    def _join_returns(self, returns: dict[int, frozenset[int]]) -> None:
        """Arrowheads that all lead to each other, and to the same others, share a new parent."""
        groups: dict[Hashable, list[int]] = {}
        for port, ends in returns.items():
            groups.setdefault(ends | {port} if port & 1 == HEAD else port, []).append(port)
        shared = {}
        for group in groups.values():
            if len(group) > 1:
                for port in group:
                    shared[port] = 2 * self.size + HEAD
                    self._join(2 * self.size + TAIL, port)
                self.size += 1
        for first, *_ in groups.values():
            a = shared.get(first, first)
            for b in {shared.get(port, port) for port in returns[first]}:
                # Each edge is found from both of its ends, if both are in the window.
                from_both = b in returns or b >> 1 >= len(self.places)
                if a < b or not from_both or (a == b == first and a & 1 == TAIL):
                    self._join(a, b)

    @cached_property
    def loose_ends(self) -> list[int]:
        """`ends`, and edges into the folded sides. These have each active walk, and maybe more."""
        number, times, timed, found = self.number, self.times, self.copies.timed, list(self.ends)
        for u, v, link in self.copies.joins:
            at_u, at_v = ENDS[link.mark]
            steps = [(times.start - 1, t) for t in times[: link.lag]]
            if self.period and link.lag:
                later = ((t, t + link.lag - times.stop) for t in times[-link.lag :])
                steps += ((t, times.stop + phase % self.period) for t, phase in later)
            for s, t in steps if timed[u] and timed[v] else ():
                found += self._edge(2 * number[u, s] + at_u, 2 * number[v, t] + at_v)
        return found

    @cached_property
    def loose_wiring(self) -> Wiring:
        return Wiring(self.wiring.names, self.wiring.number, self.loose_ends)

    def separated(self, evidence: Evidence) -> bool | None:
        """None if that depends on the walks that this window lacks."""
        sets = self.sets(evidence)
        if not self.wiring.separated(*sets):
            return False
        return True if self.exact or self.loose_wiring.separated(*sets) else None

    @cached_property
    def wiring(self) -> Wiring:
        """With numbers for names."""
        nodes = tuple(range(self.size))
        return Wiring(nodes, {node: node for node in nodes}, self.ends)

    def sets(self, evidence: Evidence) -> list[list[int]]:
        """The nodes of x, of y and of what is known."""
        found: list[list[int]] = [[], [], []]
        for place, part in evidence.marked(self.with_sides):
            node = self.number[place]
            if part != GIVEN or node not in self.always_known:
                found[part].append(node)
        return found

    def active_walk(self, evidence: Evidence) -> set[Place]:
        """The nodes of an active walk from x to y, at their real times. Empty if there is none."""
        x, y, given = self.sets(evidence)
        moves = {arrival: (before, left) for before, left, arrival in self.wiring.moves(x, given)}
        targets = set(y)
        port = next((port for port in moves if port >> 1 in targets), None)
        ports: list[int] = []
        while port in moves:
            ports += port, moves[port][1]
            port = moves[port][0]
        ports = [port for port in ports if port >> 1 < len(self.places)]
        found = {self.places[port >> 1] for port in ports}
        steps = zip(ports[::2], ports[1::2], strict=True)
        for is_folded, run in groupby(steps, lambda step: step in self.folded):
            found.update((self._unfold if is_folded else self._detours)(list(run)))
        return found

    def _detours(self, steps: list[tuple[int, int]]) -> Iterator[Place]:
        for step in steps:
            a, b = (port | HEAD if port >> 1 in self.always_known else port for port in step)
            for side, returns in zip(self.sides, self.returns, strict=True):
                start, end = (a, b) if b in returns.get(a, ()) else (b, a)
                copy, time = self.places[start >> 1]
                if time is not None and end in returns.get(start, ()):
                    passage = side.leave(copy, time, start & 1)
                    yield from side.walk(passage, self._exits(side, passage.exits)[end])

    def _unfold(self, steps: list[tuple[int, int]]) -> list[Place]:
        """Folded edges as a walk, moved until it is all on their side of the window."""
        copy, start = self.places[steps[0][0] >> 1]
        assert start is not None
        walk = [(copy, start)]
        for step in steps:
            walk.append((self.places[step[1] >> 1][0], walk[-1][1] + self.folded[step]))
        times = [time for _, time in walk]
        if start < self.times.start:
            shift = start - max(times)
        else:
            shift = -((min(times) - self.times.stop) // self.period) * self.period
        return [(copy, time + shift) for copy, time in walk]


def window_for(evidence: Evidence, times: range, after: Window | None = None) -> Window:
    """A window that holds `times`: the first to try, or the one `after` one that was unsure.

    Excursions can join each pair of series. So where those are many, longer and longer windows
    without them come first, and most questions need no more.
    """
    copies, past = evidence.copies, evidence.past()
    margin = 2 * (times.start - after.times.start) if after else copies.template.longest_lag
    longer = range(times.start - margin, times.stop + (margin if evidence.needs_future else 0))
    if margin and len(copies.series) > FEW_SERIES and copies.size(len(longer)) <= DEEPEST:
        return Window(copies, longer, past, evidence.future(longer), exact=False)
    return Window(copies, times, past, evidence.future(times))
