# cython: binding=False
"""Bayes-ball: the one search under every structural answer.

Each end of an edge has a mark, a tail or an arrowhead. A *port* is a node with a mark,
numbered `2 * node + mark`, so an edge is a pair of ports. A ball arrives at a node by one port
and leaves by another if `passes` lets it; that rule serves DAGs, undirected graphs, ADMGs
and MAGs, and is d-separation where there are cycles.
The questions differ only in which nodes they flag as observed, open or walled off, and in
which arrows they skip.

This file is plain Python. The build compiles it with the C types in `search.pxd`, and the first
line makes its methods as cheap to call as those of a built-in type.
"""

from array import array
from collections.abc import Collection, Container, Hashable, Iterable
from typing import Any

from indep.errors import IndepError, OverlapError, UnknownNameError
from indep.kernel.interrupts import allow_interrupt

TAIL = 0
HEAD = 1

# The flags that a search keeps for each node.
OBSERVED = 1  # blocks a chain or a fork
OPEN = 2  # passes as a collider
WALL = 4  # may not be entered
FROM_X = 8  # the ball from x has arrived at its tail; the next bit, at its head
FROM_Y = 32  # likewise for the ball from y
LISTED = 128  # is on the list of nodes to clear afterwards
EXPOSURE = 256  # an arrow from such a node ...
CAUSAL = 512  # ... to such a node is skipped
ABOVE = 1024  # has a directed path to y that avoids x
ABOVE_GIVEN = 2048  # is given, or has a given descendant
CANDIDATE = 4096  # may be in a front-door set

# The ways to spread a flag. The first two are the mark by which it leaves a node.
DOWN = TAIL
UP = HEAD
ANTERIOR = 3  # up, and along -- edges

ZERO = array("i", [0])


def passes(flags: int, arrival: int, departure: int) -> bool:
    """Whether a ball goes through a node with these flags, between edges with these marks."""
    if arrival == HEAD and departure == HEAD:
        return flags & OPEN != 0
    return flags & OBSERVED == 0


def zeros(size: int) -> "array[int]":
    return ZERO * (size + 1)  # never empty, which a C view would refuse


def is_one(nodes: Any, known: Container[Hashable]) -> bool:
    """Whether `nodes` is one name, not several. A tuple that is among `known` is one."""
    if isinstance(nodes, (str, bytes)):
        return True
    try:
        return nodes in known or not isinstance(nodes, Iterable)
    except TypeError:  # unhashable, so a collection, unless it is an array with no axis
        return not isinstance(nodes, Iterable) or getattr(nodes, "ndim", 1) == 0


class Wiring:
    """A graph as flat arrays: the edges at port p lead to `far[first[s]:first[s + 1]]`.

    The slot s is p ^ 1, which puts a node's parents before its children.
    Methods take and give nodes by name, and routes as ports, two for each edge.
    """

    def __init__(self, names: tuple[Hashable, ...], number: dict[Hashable, int], ends: list[int]):
        self.names = names
        self.number = number
        self.size = len(names)
        self.edge_count = len(ends) // 2
        self.directed = self.undirected = False  # whether there is an arrowhead; a -- edge
        self.idle: list[Search | None] = [None] * 4  # a list that empties is allocated anew
        self.skipped: tuple[set[int], set[int]] | None = None  # see `without`
        self.first = zeros(2 * self.size + 1)
        self.far = zeros(len(ends))
        self._connect(ends)

    def _connect(self, ends: list[int]) -> None:
        """Two counting sorts, which leave each port's edges in the order of declaration."""
        first, unsorted = self.first, zeros(len(ends))
        for port in ends:
            first[port ^ 1] += 1
            self.directed |= port & 1 == HEAD
        for slot in range(2 * self.size):
            first[slot + 1] += first[slot]
        stop = zeros(2 * self.size)
        for slot in range(2 * self.size):
            stop[slot] = first[slot]
        for k in range(len(ends)):
            port, other = ends[k], ends[k ^ 1]
            self.undirected |= (port | other) & 1 == TAIL
            first[port ^ 1] -= 1
            unsorted[first[port ^ 1]] = other ^ 1
        for port in range(2 * self.size - 1, -1, -1):
            for k in range(first[port ^ 1], first[(port ^ 1) + 1]):
                stop[unsorted[k]] -= 1
                self.far[stop[unsorted[k]]] = port

    def without(self, tails: Any, heads: Any) -> "Wiring":
        """A view that skips the arrows from `tails` to `heads`, in all but `moral`.

        It shares this wiring's arrays and scratch space, so it costs no copy.
        """
        view = Wiring((), self.number, [])
        view.names, view.size, view.edge_count = self.names, self.size, self.edge_count
        view.directed, view.undirected = self.directed, self.undirected
        view.first, view.far, view.idle = self.first, self.far, self.idle
        view.skipped = set(self.numbers(tails)), set(self.numbers(heads))
        return view

    def numbers(self, nodes: Any) -> list[int]:
        """The numbers of one node or several."""
        kind = type(nodes)
        if kind is list or kind is set:
            return [self._number(node) for node in nodes]
        if kind is str:
            return [self._number(nodes)]
        if kind is tuple and len(nodes) == 0:
            return []
        if is_one(nodes, self.number):
            return [self._number(nodes)]
        return [self._number(node) for node in nodes]

    def _if_any(self, nodes: Any) -> list[int]:
        return [] if nodes is None else self.numbers(nodes)

    def _number(self, node: Any) -> int:
        try:
            return self.number[node]
        except KeyError:
            raise UnknownNameError.among(node, self.names) from None
        except TypeError:
            raise IndepError(f"expected a node, not the {type(node).__name__} {node!r}") from None

    def linked(self, node: int, here: int, there: int) -> list[int]:
        """The nodes joined to `node` by an edge with these marks at its two ends."""
        found = []
        slot = (2 * node + here) ^ 1
        for k in range(self.first[slot], self.first[slot + 1]):
            if self.far[k] & 1 == there:
                found.append(self.far[k] >> 1)
        if self.skipped is not None and here != there and node in self.skipped[here]:
            return [other for other in found if other not in self.skipped[there]]
        return found

    def topological(self) -> list[int]:
        """The nodes, parents first. Those on or below a directed cycle are left out."""
        waiting = zeros(self.size)
        order = []
        for node in range(self.size):
            waiting[node] = len(self.linked(node, HEAD, TAIL))
            if waiting[node] == 0:
                order.append(node)
        for node in order:
            for child in self.linked(node, TAIL, HEAD):
                waiting[child] -= 1
                if waiting[child] == 0:
                    order.append(child)
        return order

    def _borrow(self) -> "Search":
        """Scratch space that no other thread holds. Reuse keeps small searches O(visited)."""
        try:
            search = self.idle.pop()
        except IndexError:
            search = None
        if search is None:
            search = Search().lay_out(self)
        if self.skipped is not None:
            search.flag_all(list(self.skipped[0]), EXPOSURE)
            search.flag_all(list(self.skipped[1]), CAUSAL)
        return search

    def _release(self, search: "Search") -> None:
        search.clear()
        self.idle.append(search)

    def _ask(self, x: list[int], y: list[int], given: list[int]) -> "Search":
        """A search with its balls on x and y and `given` flagged. The sets must not overlap."""
        search = self._borrow()
        for node in x:
            search.enter(node, FROM_X)
        for node in y:
            search.enter(node, FROM_Y)
        for node in given:
            search.enter(node, OBSERVED)
        return search

    def _enter(self, search: "Search", nodes: Any, role: int) -> None:
        """A part of `_ask`, by name. Lists of numbers would cost as much as a small search."""
        if type(nodes) is str:
            search.enter(self._number(nodes), role)
        elif type(nodes) is list:
            for name in nodes:
                search.enter(self._number(name), role)
        elif nodes is not None or role != OBSERVED:
            for node in self.numbers(nodes):
                search.enter(node, role)

    def _named(self, nodes: list[int]) -> list[Hashable]:
        return [self.names[node] for node in nodes]

    def separated(self, x: Any, y: Any, given: Any) -> bool:
        """Whether no ball gets from x to y. Only observed colliders are open."""
        search = self._borrow()
        self._enter(search, x, FROM_X)
        self._enter(search, y, FROM_Y)
        self._enter(search, given, OBSERVED)
        met = search.meet(2 * self.size)
        self._release(search)
        return not met

    def reachable(self, x: Any, given: Any) -> frozenset[Hashable]:
        """The unobserved nodes that a ball from x reaches, without x."""
        sources = self.numbers(x)
        search = self._ask(sources, [], self._if_any(given))
        search.roll(search.x)
        search.flag_all(sources, OBSERVED)
        found = search.reached()
        self._release(search)
        return found

    def moves(self, x: Any, given: Any) -> list[tuple[int, int, int]]:
        """Each first arrival of a ball from x: (previous arrival, departure, arrival)."""
        search = self._ask(self.numbers(x), [], self.numbers(given))
        ball = search.x
        sources = ball.count
        search.roll(ball)
        found = []
        for k in range(sources, ball.count):
            found.append((ball.queue[ball.origin[k] >> 1], ball.departure(k), ball.queue[k]))
        self._release(search)
        return found

    def requisite(self, x: Any, given: Any) -> tuple[list[int], list[int]]:
        """The nodes whose tables P(x | given) needs, and the observations that it needs.

        The ball stays among the ancestors, since nothing below them could bounce it back.
        """
        sources, observed = self.numbers(x), self.numbers(given)
        search = self._ask(sources, [], observed)
        if self.directed:
            search.flipped = WALL
            search.spread(sources + observed, UP, WALL)
        search.roll(search.x)
        tables, observations = [], []
        for k in range(search.x.count):
            port = search.x.queue[k]
            is_given = search.flags[port >> 1] & OBSERVED != 0
            if port & 1 == (HEAD if is_given else TAIL):
                tables.append(port >> 1)
            if is_given and search.stands_for_node(search.x, port):
                observations.append(port >> 1)
        self._release(search)
        return tables, observations

    def lineage(self, nodes: Any, mark: int) -> dict[Hashable, Hashable]:
        """The ancestors (`HEAD`) or descendants (`TAIL`) of `nodes`, and `nodes` themselves.

        Each maps to the next node on a shortest directed path that joins it to `nodes`.
        """
        search = self._borrow()
        search.spread(self.numbers(nodes), mark, OPEN)
        found = {}
        for k in range(search.swept_count):
            node = search.swept[k]
            found[self.names[node]] = self.names[search.toward[node]]
        self._release(search)
        return found

    def anterior(self, nodes: Any) -> list[Hashable]:
        """`nodes`, and those with a path to them along `->` and `--`: in a DAG, the ancestors."""
        search = self._borrow()
        search.spread(self.numbers(nodes), self._upward(), OPEN)
        found = [self.names[search.swept[k]] for k in range(search.swept_count)]
        self._release(search)
        return found

    def _upward(self) -> int:
        return ANTERIOR if self.undirected else UP

    def routes(self, x: Any, y: Any, given: Any, closed: Any = None) -> "Routes":
        """The simple routes from x to y that no junction blocks.

        A collider is open if it is given or has a given descendant. With `closed`, every
        collider is open except those nodes and their descendants.
        """
        sources, targets, observed = self.numbers(x), self.numbers(y), self.numbers(given)
        self._release(self._ask(sources, targets, observed))
        search = self._borrow()
        if closed is None:
            search.spread(observed, UP, OPEN)
        else:
            search.flipped = OPEN
            search.spread(self.numbers(closed), DOWN, OPEN)
        search.flag_all(observed, OBSERVED)
        search.flag_all(sources, WALL)
        search.cut = False
        return Routes(self, search, sources, targets)

    def blanket(self, x: Any, hidden: Any) -> frozenset[Hashable]:
        """The nodes that a ball from x reaches when all but x and `hidden` are observed."""
        search = self._borrow()
        search.flipped = OBSERVED | OPEN
        self._enter(search, x, FROM_X)
        for k in range(search.x.count):
            search.flag(search.x.queue[k] >> 1, OBSERVED | OPEN)
        if hidden:
            search.flag_all(self.numbers(hidden), OBSERVED | OPEN)
        search.roll(search.x)
        found = search.found_by(search.x, OBSERVED)
        self._release(search)
        return found

    def moral(self, most: int) -> "Wiring | None":
        """The undirected graph that joins each node to its blanket, or None past `most` edges."""
        search = self._borrow()
        ends: list[int] = []
        tails = list(range(0, 2 * self.size, 2))  # shared, as a new int for each end takes 32 bytes
        for node in range(self.size):
            search.flipped = OBSERVED | OPEN
            search.flag(node, OBSERVED | OPEN)
            search.start(search.x, [node])
            search.roll(search.x)
            for k in range(1, search.x.count):
                port = search.x.queue[k]
                if port >> 1 > node and search.stands_for_node(search.x, port):
                    ends.append(tails[node])
                    ends.append(tails[port >> 1])
            search.clear()
            if len(ends) > 2 * most:
                return None
        self._release(search)
        return Wiring(self.names, self.number, ends)

    def separator(self, x: Any, y: Any, required: Any, barred: Any) -> list[Hashable] | None:
        """The minimal separator nearest to x that holds `required` and avoids `barred`.

        Among the nodes anterior to x, y and `required`, a ball from x is stopped by the first
        that may be observed; of those, the ones that a ball from y reaches are needed.
        """
        sources, targets, kept = self.numbers(x), self.numbers(y), self.numbers(required)
        search = self._ask(sources, targets, kept)
        return self._nearest(search, sources, targets, kept, self.numbers(barred), False)

    def _nearest(
        self,
        search: "Search",
        x: list[int],
        y: list[int],
        kept: list[int],
        barred: list[int],
        adjusting: bool,
    ) -> list[Hashable] | None:
        """Finish `separator`. In `adjusting`, the descendants of `CAUSAL` nodes are barred too."""
        search.unflag_all(kept, OBSERVED | OPEN)
        if self.directed:
            search.flipped = WALL
            search.spread(x + y + kept, self._upward(), OPEN | WALL)
        search.flipped |= OBSERVED
        if adjusting:
            search.spread(search.having(CAUSAL), DOWN, OBSERVED, WALL)
            if search.any_has(kept, OBSERVED):
                self._release(search)
                return None
        search.flag_all(x + y + barred, OBSERVED)
        found = None
        if not search.roll(search.x):
            fence = search.stopped_at(search.x)
            search.rewind()
            search.flipped ^= OBSERVED
            for k in range(search.listed_count):
                search.flags[search.listed[k]] &= ~OBSERVED
            search.flag_all(fence, OBSERVED)
            search.flag_all(kept, OBSERVED)
            search.start(search.y, y)
            search.roll(search.y)
            needed = search.stopped_at(search.y)
            needed = list(set(needed + kept)) if kept else needed
            needed.sort()
            found = self._named(needed)
        self._release(search)
        return found

    def _effect(
        self, x: list[int], y: list[int], given: list[int], latent: Collection[Any], direct: bool
    ) -> "Search":
        """`_ask`, with the first arrow of each causal path from x to y skipped.

        The `CAUSAL` nodes are those after the first on such paths; for a `direct` effect, y.
        """
        if not x or not y:
            raise IndepError("an effect needs an exposure and an outcome")
        if latent:
            self._refuse(x, latent, "be an exposure")
            self._refuse(y, latent, "be an outcome")
            self._refuse(given, latent, "be adjusted for")
        search = self._ask(x, y, given)
        search.flag_all(x, EXPOSURE)
        if direct:
            search.flag_all(y, CAUSAL)
            return search
        search.spread(y, UP, ABOVE, EXPOSURE)
        search.flipped = ABOVE
        search.spread(x, DOWN, CAUSAL, ABOVE)
        search.flipped = 0
        search.unflag_all(x, CAUSAL)
        return search

    def _refuse(self, nodes: list[int], latent: Collection[Any], use: str) -> None:
        for node in nodes:
            if self.names[node] in latent:
                raise IndepError(f"{self.names[node]!r} is latent, so it can't {use}")

    def causal(
        self, x: Any, y: Any, given: Any, latent: Collection[Any], direct: bool
    ) -> list[Hashable]:
        """The nodes to which the arrows from x are skipped, once the question has been checked."""
        search = self._effect(self.numbers(x), self.numbers(y), self._if_any(given), latent, direct)
        found = self._named(search.having(CAUSAL))
        self._release(search)
        return found

    def adjusts(self, x: Any, y: Any, given: Any, latent: Collection[Any], direct: bool) -> bool:
        """Whether `given` has no causal node or descendant of one, and blocks all other routes."""
        observed = self._if_any(given)
        search = self._effect(self.numbers(x), self.numbers(y), observed, latent, direct)
        search.spread(observed, UP, ABOVE_GIVEN, 0, CAUSAL)
        valid = True
        for k in range(search.swept_count):
            valid &= search.flags[search.swept[k]] & CAUSAL == 0
        valid = valid and not search.meet(2 * self.size)
        self._release(search)
        return valid

    def adjustment_set(self, x: Any, y: Any, latent: Collection[Any]) -> list[Hashable] | None:
        """The minimal set nearest to x that `adjusts` for the total effect."""
        sources, targets = self.numbers(x), self.numbers(y)
        search = self._effect(sources, targets, [], latent, False)
        barred = self.numbers(latent) if latent else []
        return self._nearest(search, sources, targets, [], barred, True)

    def causal_parents(self, x: Any, y: Any) -> frozenset[Hashable] | None:
        """The other parents of the causal nodes, if x is one node and a cause of the one node y."""
        sources, targets = self.numbers(x), self.numbers(y)
        search = self._effect(sources, targets, [], (), False)
        found = None
        if len(sources) == len(targets) == 1 and search.flags[targets[0]] & CAUSAL:
            search.flipped = CAUSAL
            search.spread(targets, UP, OPEN, EXPOSURE, CAUSAL)
            found = frozenset(self._named(search.swept_with(CAUSAL)))
        self._release(search)
        return found

    def front_door(self, x: Any, y: Any, latent: Collection[Any]) -> frozenset[Hashable] | None:
        """A minimal front-door set, in linear time (Wienöbst, van der Zander, Liśkiewicz 2024)."""
        sources, targets = self.numbers(x), self.numbers(y)
        self._release(self._effect(sources, targets, [], latent, True))
        search = self._borrow()
        self._front_door_candidates(search, sources, targets, self.numbers(latent))
        # The candidates nearest to y intercept whatever all of them do. They alone are observed.
        search.spread(targets, UP, OPEN, WALL, CANDIDATE)
        search.flag_all(search.swept_with(CANDIDATE), OBSERVED)
        for k in range(search.swept_count):
            if not search.flags[search.swept[k]] & OBSERVED:
                search.flags[search.swept[k]] &= ~OPEN
        search.spread(sources, DOWN, CAUSAL, WALL, OBSERVED)  # as far as x acts without them
        found = None
        if not search.any_has(targets, CAUSAL):
            # Those that x reaches are needed, and so is each that a back door of one leads to.
            ball = search.x
            for node in search.swept_with(OBSERVED):
                search.put(ball, 2 * node + HEAD)
            seen = 0
            while ball.done < ball.count:
                search.roll(ball)
                for k in range(seen, ball.count):
                    node, seen = ball.queue[k] >> 1, k + 1
                    if search.flags[node] & (OBSERVED | FROM_X << HEAD) == OBSERVED:
                        search.put(ball, 2 * node + HEAD)
            found = search.found_by(ball, OBSERVED)
        self._release(search)
        return found

    def _front_door_candidates(
        self, search: "Search", x: list[int], y: list[int], barred: list[int]
    ) -> None:
        """Flag the largest set with no open back door from x, nor to y given x.

        This walls off all but the nodes with a directed path to y that avoids x.
        """
        search.flipped = WALL
        search.spread(x + y, UP, WALL | CANDIDATE)
        search.unflag_all(x + y + barred, CANDIDATE)
        search.flag_all(x, OBSERVED | OPEN | EXPOSURE)
        for node in set(x):  # as if bounced there, so that it leaves by the back door
            search.put(search.x, 2 * node + HEAD)
        search.roll(search.x)
        for k in range(search.x.count):
            search.flags[search.x.queue[k] >> 1] &= ~CANDIDATE
        search.rewind()
        search.spread(y, UP, ABOVE | OPEN, EXPOSURE)
        for k in range(search.listed_count):
            node = search.listed[k]
            if not search.flags[node] & ABOVE:
                search.flags[node] = LISTED
            elif search.flags[node] & CANDIDATE:
                search.flags[node] |= FROM_Y << TAIL  # so the ball enters by no arrow out of it
        search.start(search.y, y)
        search.roll(search.y)
        for k in range(search.y.count):
            search.flags[search.y.queue[k] >> 1] &= ~CANDIDATE
        search.rewind()
        for k in range(search.listed_count):
            search.flags[search.listed[k]] &= LISTED | WALL | CANDIDATE


class Ball:
    """The arrivals of one breadth-first search, in order. Each port is queued at most once."""

    def lay_out(self, bit: int, space: "array[int]") -> "Ball":
        half = len(space) // 2
        self.bit = bit
        self.queue = space[:half]
        self.origin = space[half:]  # 2 * the place of the arrival before + the mark left by
        self.count = 0
        self.done = 0
        return self

    def departure(self, place: int) -> int:
        """The port that the ball left by, to make the arrival at this `place` in the queue."""
        return self.queue[self.origin[place] >> 1] & ~1 | self.origin[place] & 1

    def way_back(self, port: int) -> list[int]:
        """The route from an arrival at `port` to where the ball began."""
        place = self.count - 1
        while self.queue[place] != port:
            place -= 1
        route = []
        while self.origin[place] >= 0:
            route.append(self.queue[place])
            route.append(self.departure(place))
            place = self.origin[place] >> 1
        return route


class Search:
    """The scratch space of one question: flags for the nodes, and a ball from each end."""

    def lay_out(self, wiring: Wiring) -> "Search":
        size = wiring.size + 1
        space = zeros(12 * size)  # one allocation, or a small graph's first question costs many
        self.names = wiring.names
        self.everyone: frozenset[Hashable] | None = None  # the names, once they are needed
        self.gathered: set[Hashable] = set()  # to copy it is cheaper than to read a new list
        self.first = wiring.first
        self.far = wiring.far
        self.flags = space[11 * size :]
        self.flipped = 0  # flags read inverted, to set one on nearly every node at no cost
        self.listed = space[:size]
        self.swept = space[size : 2 * size]  # the nodes of the last `spread`
        self.toward = space[2 * size : 3 * size]
        self.listed_count = self.swept_count = 0
        self.x = Ball().lay_out(FROM_X, space[3 * size : 7 * size])
        self.y = Ball().lay_out(FROM_Y, space[7 * size : 11 * size])
        self.meeting = 0
        self.cut = False  # whether a limit on length has stopped a search
        self.work = 0
        return self

    def flag(self, node: int, flags: int) -> None:
        if not self.flags[node] & LISTED:
            self.listed[self.listed_count] = node
            self.listed_count += 1
        self.flags[node] |= flags | LISTED

    def flag_all(self, nodes: list[int], flags: int) -> None:
        for node in nodes:
            self.flag(node, flags)

    def unflag_all(self, nodes: list[int], flags: int) -> None:
        for node in nodes:
            self.flags[node] &= ~flags

    def any_has(self, nodes: list[int], flag: int) -> bool:
        found = 0
        for node in nodes:
            found |= self.flags[node]
        return found & flag != 0

    def having(self, flag: int) -> list[int]:
        return [
            self.listed[k] for k in range(self.listed_count) if self.flags[self.listed[k]] & flag
        ]

    def swept_with(self, flag: int) -> list[int]:
        return [
            self.swept[k]
            for k in range(self.swept_count)
            if (self.flags[self.swept[k]] ^ self.flipped) & flag
        ]

    def skips(self, port: int, other: int) -> bool:
        """Whether the edge between these ports is an arrow from an exposure to a causal node."""
        tail, head = (other, port) if port & 1 == HEAD else (port, other)
        return (
            (port ^ other) & 1 != 0
            and self.flags[tail >> 1] & EXPOSURE != 0
            and self.flags[head >> 1] & CAUSAL != 0
        )

    def spread(self, nodes: list[int], way: int, flags: int, avoid: int = 0, stop: int = 0) -> None:
        """Give new `flags` to `nodes` and to all that lie this `way` from them.

        It enters no node with the flag `avoid`, and leaves none with the flag `stop`.
        """
        mark, flipped = way & 1, self.flipped
        done = count = 0
        for node in nodes:
            if not self.flags[node] & flags:
                self.flag(node, flags)
                self.swept[count] = self.toward[node] = node
                count += 1
        while done < count:
            node = self.swept[done]
            done += 1
            if (self.flags[node] ^ flipped) & stop:
                continue
            careful = self.flags[node] & (EXPOSURE | CAUSAL)
            slot = (2 * node + mark) ^ 1
            for k in range(self.first[slot], self.first[slot + 1 + (way == ANTERIOR)]):
                port = self.far[k]
                there = self.flags[port >> 1]
                if port & 1 == mark or there & flags or (there ^ flipped) & avoid:
                    continue
                if not (careful and k < self.first[slot + 1] and self.skips(slot ^ 1, port)):
                    self.flag(port >> 1, flags)
                    self.toward[port >> 1] = node
                    self.swept[count] = port >> 1
                    count += 1
        self.swept_count = count

    def rewind(self) -> None:
        """Take both balls off the graph, and keep the other flags."""
        self._lift(self.x)
        self._lift(self.y)
        if self.work > 100_000:
            self.work = 0
            allow_interrupt()

    def _lift(self, ball: Ball) -> None:
        for k in range(ball.count):
            self.flags[ball.queue[k] >> 1] &= ~(3 * ball.bit)
        self.work += ball.count
        ball.count = ball.done = 0

    def clear(self) -> None:
        self.rewind()
        for k in range(self.listed_count):
            self.flags[self.listed[k]] = 0
        self.listed_count = self.flipped = 0

    def start(self, ball: Ball, nodes: list[int]) -> None:
        """Put the ball on `nodes`, free to leave by any edge and never to come back."""
        for node in nodes:
            self._start_at(ball, node)

    def _start_at(self, ball: Ball, node: int) -> None:
        if not self.flags[node] & ball.bit:
            self.put(ball, 2 * node + TAIL)
            self.flags[node] |= ball.bit << HEAD

    def enter(self, node: int, role: int) -> None:
        """Put a node of a question on the side of x or y, or among the observed, in that order."""
        if self.flags[node] & (FROM_X | FROM_Y) & ~role:
            raise OverlapError.of(self.names[node], given=role == OBSERVED)
        if role == OBSERVED:
            self.flag(node, OBSERVED | OPEN)
        else:
            self._start_at(self.x if role == FROM_X else self.y, node)

    def put(self, ball: Ball, port: int) -> None:
        """Begin as if the ball had arrived at `port`."""
        self.flags[port >> 1] |= ball.bit << (port & 1)
        ball.queue[ball.count] = port
        ball.origin[ball.count] = -1
        ball.count += 1

    def _step(self, ball: Ball) -> bool:
        """Move the ball on from its next arrival. True if it meets the other ball."""
        done, count = ball.done, ball.count
        ball.done += 1
        here, bit, flipped = ball.queue[done], ball.bit, self.flipped
        other = FROM_X + FROM_Y - bit
        flags = self.flags[here >> 1] ^ flipped
        # The edges to leave by are one range, and one loop is faster than one for each mark.
        start = self.first[(here | 1) - passes(flags, here & 1, HEAD)]
        stop = self.first[(here | 1) + passes(flags, here & 1, TAIL)]
        tails = self.first[here | 1]
        careful = flags & (EXPOSURE | CAUSAL)
        for k in range(start, stop):
            port = self.far[k]
            if careful and self.skips(here & ~1 | (k < tails), port):
                continue
            flags = self.flags[port >> 1] ^ flipped
            arrived = bit << (port & 1)
            # Short of an open collider, a ball at the tail has done all that one could.
            new = flags & (WALL | arrived | (0 if flags & OPEN else bit)) == 0
            # Every arrival is written and only a new one counted: a branch would be unpredictable.
            # It is marked now, not when taken: otherwise layered graphs take exponential time.
            self.flags[port >> 1] |= arrived * new
            ball.queue[count] = port
            ball.origin[count] = 2 * done + (k < tails)
            count += new
            if flags & 3 * other and new:
                self.meeting = port >> 1
                if self._joint() >= 0:
                    ball.count = count
                    return True
        ball.count = count
        return False

    def _joint(self) -> int:
        """The marks by which the balls pass each other at `meeting`, as `2 * x + y`, or -1."""
        flags = self.flags[self.meeting] ^ self.flipped
        for marks in range(4):
            if (
                flags & FROM_X << (marks >> 1)
                and flags & FROM_Y << (marks & 1)
                and passes(flags, marks >> 1, marks & 1)
            ):
                return marks
        return -1

    def roll(self, ball: Ball) -> bool:
        """Roll one ball as far as it goes. True, at once, if it meets the other."""
        while ball.done < ball.count:
            if self._step(ball):
                return True
        return False

    def meet(self, longest: int) -> bool:
        """Whether the balls meet on a route of at most `longest` edges.

        A whole level of the smaller frontier moves at a time, so the route is a shortest one.
        """
        x, y = self.x, self.y
        while x.done < x.count and y.done < y.count:
            if longest == 0:
                self.cut = True
                return False
            longest -= 1
            ball = x if x.count - x.done <= y.count - y.done else y
            for _ in range(ball.count - ball.done):
                if self._step(ball):
                    return True
        return False

    def distances(self) -> "array[int]":
        """Roll y's ball: for each port, the fewest edges to y after arriving there, or else -1."""
        ball, found = self.y, array("i", [-1]) * (2 * len(self.names))
        level = 0
        while ball.done < ball.count:
            for _ in range(ball.count - ball.done):
                here = ball.queue[ball.done]
                for port in range(here & ~1, (here & ~1) + 2):
                    flags = self.flags[here >> 1] ^ self.flipped
                    if found[port] < 0 and passes(flags, port & 1, here & 1):
                        found[port] = level
                self._step(ball)
            level += 1
        return found

    def stands_for_node(self, ball: Ball, port: int) -> bool:
        """True for just one of a node's arrivals."""
        return port & 1 == TAIL or not self.flags[port >> 1] & ball.bit

    def found_by(self, ball: Ball, observed: int) -> frozenset[Hashable]:
        """The observed, or else the unobserved, nodes that the ball has reached."""
        for k in range(ball.count):
            node = ball.queue[k] >> 1
            if (self.flags[node] ^ self.flipped) & OBSERVED == observed:
                self.gathered.add(self.names[node])
        found = frozenset(self.gathered)
        self.gathered.clear()
        return found

    def stopped_at(self, ball: Ball) -> list[int]:
        """The numbers of the observed nodes that the ball has reached."""
        found = []
        for k in range(ball.count):
            port = ball.queue[k]
            flags = self.flags[port >> 1] ^ self.flipped
            if flags & OBSERVED and self.stands_for_node(ball, port):
                found.append(port >> 1)
        return found

    def reached(self) -> frozenset[Hashable]:
        """The unobserved nodes that x's ball has reached. The set costs more than the search."""
        size = len(self.names)
        if 4 * self.x.count < size:
            return self.found_by(self.x, 0)
        # For many nodes, a sweep in order reads memory faster. The rest go to the far end.
        inside, outside = 0, size - 1
        for node in range(size):
            self.toward[inside] = self.toward[outside] = node
            hit = (self.flags[node] & 3 * FROM_X != 0) & (self.flags[node] & OBSERVED == 0)
            inside += hit
            outside -= 1 - hit
        if 3 * inside < 2 * size:
            return frozenset([self.names[self.toward[k]] for k in range(inside)])
        self.everyone = self.everyone or frozenset(set(self.names))  # a copied set is compact
        return self.everyone.difference([self.names[self.toward[k]] for k in range(inside, size)])

    def route(self) -> list[int]:
        """The route on which the balls met, from x to y."""
        marks = self._joint()
        route = self.x.way_back(2 * self.meeting + (marks >> 1))
        route.reverse()
        return route + self.y.way_back(2 * self.meeting + (marks & 1))


class Routes:
    """The open simple routes between two sets, one at a time, with polynomial delay.

    Each route is a shortest way to finish a prefix of the one before. A prefix is extended only
    by a search that is walled off from it and reaches y, so every branch taken ends in a route.
    The ancestors of an open collider are open, which makes a shortest route simple.
    """

    def __init__(self, wiring: Wiring, search: Search, sources: list[int], targets: list[int]):
        self.wiring = wiring
        self.search: Search | None = search
        self.sources = sorted(set(sources), reverse=True)
        self.targets = sorted(set(targets))
        self.is_target = set(targets)
        self.longest = self.wiring.size  # the most edges in a route; may be lowered at the start
        self.cut = False  # at the end: whether `longest` may have hidden a route
        self.route: list[int] = []
        self.taken: list[tuple[int, int]] = []  # for each edge, the one tried first in its place
        self.cursor: list[int] = []  # and the next to try there, as an index into `far`
        # Distances to y rule out most branches unsearched. They cost a search of the whole graph,
        # so they are measured only once the other searches have cost as much.
        self.patience = 2 * wiring.size
        self.measured = False

    def shortest(self) -> list[int] | None:
        """A shortest route from any of x. This ends the listing."""
        search = self.search
        if search is None:
            return None
        for node in self.sources:
            search.flags[node] &= ~WALL
        search.start(search.x, self.sources[::-1])
        route = self._finish(search, 0)
        self._close(search)
        return route

    def next(self) -> tuple[int, ...] | None:
        """The next route, or None after the last."""
        search = self.search
        if search is None:
            return None
        if self.patience < 0 and not self.measured:
            self._measure(search)
        while self.route:
            if self._branch(search):
                return tuple(self.route)
        while self.sources:
            source = self.sources.pop()
            search.flags[source] &= ~WALL
            search.start(search.x, [source])
            rest = self._finish(search, 0)
            search.flags[source] |= WALL
            if rest is not None:
                self._extend(search, rest)
                return tuple(self.route)
        self._close(search)
        return None

    def _close(self, search: Search) -> None:
        self.search = None
        self.cut = search.cut
        self.wiring._release(search)

    def _measure(self, search: Search) -> None:
        """Without the route's walls, the distances bound those of any later route from below."""
        inner = [port >> 1 for port in self.route[2::2]]
        for node in inner:
            search.flags[node] &= ~WALL
        search.start(search.y, self.targets)
        self.distance = search.distances()
        self.measured = True
        search.rewind()
        search.flag_all(inner, WALL)

    def _too_far(self, search: Search, port: int, length: int) -> bool:
        if not self.measured:
            return False
        too_long = length + self.distance[port] > self.longest
        search.cut |= too_long
        return too_long or self.distance[port] < 0

    def _finish(self, search: Search, length: int) -> list[int] | None:
        search.start(search.y, self.targets)
        route = search.route() if search.meet(self.longest - length) else None
        if self.patience >= 0:
            self.patience -= search.x.count + search.y.count
        search.rewind()
        return route

    def _extend(self, search: Search, rest: list[int]) -> None:
        for k in range(0, len(rest), 2):
            port = rest[k]
            search.flag(port >> 1, WALL)
            self.taken.append((port, rest[k + 1]))
            self.cursor.append(search.first[port & ~1])
        self.route += rest

    def _branch(self, search: Search) -> bool:
        """Replace the route's last edge by the next that leads on to y, or else drop it."""
        route = self.route
        route.pop()
        node = route.pop() >> 1
        arrival = route[len(route) - 1] & 1 if route else TAIL
        taken_out, taken_in = self.taken[len(self.taken) - 1]
        start = self.cursor.pop()
        for k in range(start, search.first[2 * node + 2]):
            out = 2 * node + (HEAD if k < search.first[2 * node + 1] else TAIL)
            port = search.far[k]
            if (
                (out == taken_out and port == taken_in)
                or search.flags[port >> 1] & WALL
                or search.skips(out, port)
                or not passes(search.flags[node] ^ search.flipped, arrival, out & 1)
                or self._too_far(search, port, len(route) // 2 + 1)
            ):
                continue
            rest: list[int] | None = []
            if port >> 1 not in self.is_target:
                search.put(search.x, port)
                rest = self._finish(search, len(route) // 2 + 1)
            if rest is not None:
                self.cursor.append(k + 1)
                route += [out, port]
                self._extend(search, rest)
                return True
        self.taken.pop()
        if route:
            search.flags[node] &= ~WALL
        return False
