"""The active walks that leave a window of time and come back, however far they go.

Beyond the window each time is like the next. So where a walk from a node can first get to a later
node is worked out once for each series, and shifted to every other time, as in the summaries of a
pushdown system (Reps, Horwitz and Sagiv, 1995). No fact spans more than the longest lag. With
nothing known beyond the window, this is the search for a common ancestor that always steps back
from the later of two nodes. The future is the past in a mirror.

A *position* numbers the nodes along time, parents first, and is negative beyond the window.
A port is `2 * position + mark`, as in the kernel.
"""

from collections import deque
from collections.abc import Callable, Iterator

from indep import limits
from indep.core.edges import ENDS
from indep.kernel.search import OBSERVED, OPEN, passes
from indep.structure.templates.copies import Copies, Place
from indep.structure.templates.evidence import Side

TIMELESS = 1 << 100  # added to a port of the window that is as near from any time
FACT_COST = 8  # in steps: a fact takes memory too


class Passage:
    """The ports that a walk reaches from `start`, each with the one before, up to `bound`.

    `exits` are those at or past the bound. Each of `callers` goes through a shift of this passage.
    """

    __slots__ = ("bound", "callers", "exits", "reached", "start")

    def __init__(self, start: int, bound: int):
        self.start, self.bound = start, bound
        self.reached: dict[int, int] = {}
        self.exits: list[int] = []
        self.callers: list[tuple[Passage, int]] | None = []  # None if there will be no more exits


class Excursions:
    """The walks through the times before `edge`, or with `direction` -1 through those after it.

    `number` gives the window's node for a place.
    """

    def __init__(
        self, copies: Copies, side: Side, edge: int, direction: int, number: Callable[[Place], int]
    ):
        self.side, self.edge, self.direction, self.number = side, edge, direction, number
        self.series = copies.series[::direction]
        self.rank = {k: rank for rank, k in enumerate(self.series)}
        self.period = 2 * len(self.series) * len(side.known)  # in ports
        # For each series, its edges: the mark here, and the far port if this is at position 0.
        self.edges: list[list[tuple[int, int]]] = [[] for _ in self.series]
        for u, v, link in copies.joins:
            at_u, at_v = ENDS[link.mark]
            for a, here, b, there, lag in (
                (u, at_u, v, at_v, link.lag),
                (v, at_v, u, at_u, -link.lag),
            ):
                if copies.timed[a] and copies.timed[b]:
                    step = direction * lag * len(self.series) + self.rank[b] - self.rank[a]
                    self.edges[self.rank[a]].append((here, 2 * step + there))
                elif copies.timed[a]:
                    self.edges[self.rank[a]].append(
                        (here, TIMELESS + 2 * number((b, None)) + there)
                    )
        self.passages: dict[int, Passage] = {}
        self.pending: deque[tuple[Passage, int]] = deque()
        self.steps = 0

    def place(self, port: int) -> tuple[int, int]:
        time, rank = divmod(port >> 1, len(self.series))
        return self.series[rank], self.edge + self.direction * time

    def leave(self, copy: int, time: int, mark: int) -> Passage:
        """The walks that leave the window from this node, by an edge with this mark at it."""
        rank = self.rank[copy]
        tail = 2 * ((time - self.edge) * self.direction * len(self.series) + rank)
        passage = Passage(tail + mark, 0)
        beyond = [tail + step for here, step in self.edges[rank] if here == mark and step < -tail]
        self._reach(passage, beyond, passage.start, 0)
        while self.pending:
            self._follow(*self.pending.popleft())
        return passage

    def _reach(self, passage: Passage, ports: list[int], before: int, shift: int) -> None:
        reached = passage.reached
        self.steps += len(ports)
        for port in ports:
            if port < TIMELESS:
                port += shift
            if port not in reached:
                reached[port] = before
                self.pending.append((passage, port))
                self.steps += FACT_COST
        if self.steps > limits.EXCURSION_STEPS.most:
            raise limits.EXCURSION_STEPS.error()

    def _follow(self, passage: Passage, port: int) -> None:
        if port >= passage.bound:
            passage.exits.append(port)
            for caller, entry in passage.callers or ():
                self._reach(caller, [port], entry, entry - passage.start)
        elif port >> 1 == passage.start >> 1:
            self._reach(passage, self._onward(port), port, 0)
        else:
            inner = self.passages.get(port % self.period) or self._open(port % self.period)
            if inner.callers is not None:
                inner.callers.append((passage, port))
            self._reach(passage, inner.exits, port, port - inner.start)

    def _open(self, start: int) -> Passage:
        """The passage from an arrival at `start` to the first later node."""
        passage = self.passages[start] = Passage(start, (start | 1) + 1)
        onward = self._onward(start)
        if all(port >= passage.bound for port in onward):
            passage.exits, passage.callers = onward, None
            passage.reached = dict.fromkeys(onward, start)
        else:
            passage.reached[start] = start
            self._reach(passage, onward, start, 0)
        return passage

    def _onward(self, port: int) -> list[int]:
        """Where a ball that arrives at `port` goes next. It stops at a node that is asked about."""
        time, rank = divmod(port >> 1, len(self.series))
        copy, phase = self.series[rank], (-1 - time) % len(self.side.known)
        flags = OBSERVED | OPEN if copy in self.side.known[phase] else 0
        if copy in self.side.asked and not flags:
            return [TIMELESS + 2 * self.number((copy, self.edge - self.direction * (phase + 1)))]
        return [
            step if step >= TIMELESS else (port & ~1) + step
            for mark, step in self.edges[rank]
            if passes(flags, port & 1, mark)
        ]

    def walk(self, passage: Passage, end: int) -> Iterator[Place]:
        """The nodes on a walk through `passage` to one of its exits."""
        stack, seen = [(passage, end, 0)], set()
        while stack:
            passage, port, shift = state = stack.pop()
            if state in seen:
                continue
            seen.add(state)
            limits.UNROLLED_SIZE.check(len(seen), "the trail is too long to write out")
            before = passage.reached[port]
            if before == passage.start:
                continue
            yield self.place(before + shift)
            stack.append((passage, before, shift))
            if before >> 1 != passage.start >> 1:
                inner = self.passages[before % self.period]
                moved = before - inner.start
                stack.append((inner, port if port >= TIMELESS else port - moved, shift + moved))
