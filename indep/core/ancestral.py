"""Maximal ancestral graphs (Richardson and Spirtes 2002): checking one, and finding one in a PAG.

A MAG *fits* a PAG if it keeps the PAG's tails and arrowheads and adds no unshielded collider.
The marks need not be complete, and may hold background knowledge. They are accepted if some MAG
fits them, and all that do have the same separations.
"""

from collections import deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple, TypeAlias

from indep import limits
from indep.core import words
from indep.core.edge_marks import CIRCLE, ENDS, End, Marks
from indep.core.orientation import Pattern
from indep.core.progress import track
from indep.errors import IndepError
from indep.kernel import HEAD, TAIL

Edge: TypeAlias = tuple[Hashable, str, Hashable]
Mark: TypeAlias = tuple[int, int, int]  # (u, v, the mark at u toward v)

_SPELLED = {ends: mark for mark, ends in ENDS.items()}
_SHOWN = 12  # edges in a message


class Flaw(NamedTuple):
    """What keeps some marks from being a MAG: a sentence with a `{}` for each of `paths`."""

    sentence: str
    paths: list[list[int]]
    marks: Marks

    def ends(self) -> list[End]:
        return [end for path in self.paths for u, v in pairwise(path) for end in ((u, v), (v, u))]

    def text(self, nodes: Sequence[Hashable]) -> str:
        return self.sentence.format(*(_path(nodes, self.marks, path) for path in self.paths))


def marks_of(nodes: Sequence[Hashable], edges: Sequence[Edge]) -> Marks:
    """The edges by the numbers of their nodes. Two on one pair are refused."""
    number = {node: k for k, node in enumerate(nodes)}
    marks = Marks(len(nodes), ((number[u], *ENDS[mark], number[v]) for u, mark, v in edges))
    if sum(map(len, marks.at)) < 2 * len(edges):
        seen: dict[frozenset[Hashable], Edge] = {}
        for edge in edges:
            if (first := seen.setdefault(frozenset(edge[::2]), edge)) != edge:
                both = (f"{words.name(u)} {mark} {words.name(v)}" for u, mark, v in (first, edge))
                raise IndepError(
                    f"a MAG or PAG has one edge a pair at most, but this has {' and '.join(both)}"
                )
    return marks


def edges_of(nodes: Sequence[Hashable], marks: Marks) -> list[Edge]:
    """The inverse of `marks_of`."""
    return [
        (nodes[u], _SPELLED[here, there], nodes[v])
        if (here, there) in _SPELLED
        else (nodes[v], _SPELLED[there, here], nodes[u])
        for u, here, there, v in marks.edges()
    ]


def check_mag(nodes: Sequence[Hashable], edges: Sequence[Edge]) -> None:
    """Refuse a graph that is not ancestral or not maximal, and show the place."""
    marks = marks_of(nodes, edges)
    if circled := next(([u, v] for u, v in marks.pairs if v in marks.circled[u]), None):
        raise IndepError(f"a MAG has no circle marks, as in {_path(nodes, marks, circled)}")
    if flaw := _flaw(marks):
        raise IndepError(f"this is not a MAG, because it has {flaw.text(nodes)}")


def representative(nodes: Sequence[Hashable], edges: Sequence[Edge]) -> list[Edge]:
    """The edges of one MAG that fits a PAG, in the same order."""
    pag = marks_of(nodes, edges)
    mag = _without_circles(pag)
    if _new_collider(pag, mag) or _flaw(mag):  # never for a complete PAG (Zhang 2008)
        found = _search(nodes, pag, [])
        if isinstance(found, _Conflict):
            raise IndepError(f"no MAG fits this PAG: {_described(nodes, pag, found)}")
        mag = found
    # MAGs with one skeleton and the same unshielded colliders can differ only on these paths.
    for path in mag.arrowheads_of_class().discriminating:
        u, v = path[-2:]
        if pag.at[u][v] == CIRCLE:
            other = TAIL if mag.at[u][v] == HEAD else HEAD
            if isinstance(_search(nodes, pag, [(u, v, other)]), Marks):
                far, middle, last = (words.name(nodes[k]) for k in (path[0], u, v))
                raise IndepError(
                    f"this PAG leaves open whether {middle} is a collider on the discriminating "
                    f"path {_path(nodes, pag, path)}, which decides what separates {far} from "
                    f"{last}; write {middle} -> {last} or {middle} <-> {last}"
                )
    return edges_of(nodes, mag)


class Completions:
    """The MAGs that fit a PAG and have the marks that were `add`ed, of which there must be one."""

    def __init__(self, nodes: Sequence[Hashable], edges: Sequence[Edge]):
        self.nodes, self.pag = nodes, marks_of(nodes, edges)
        self.marks = marks_of(nodes, edges)  # with the added ones
        circles = sum(mark.count("o") for _, mark, _ in edges)
        limits.PAG_ORIENTATION.check(circles * len(edges))

    def _with(self, assumed: Iterable[Mark]) -> Marks | str:
        added = [(u, v, self.marks.at[u][v]) for u, v in self.marks.causes]
        found = _search(self.nodes, self.pag, [*added, *assumed])
        if isinstance(found, Marks):
            return found
        flaw = f"there would be {found.flaw.text(self.nodes)}"
        return flaw if found.certain else f"each reading of the circles would fail; in one {flaw}"

    def add(self, marks: list[Mark]) -> str:
        """Put these marks in place of circles or, if no MAG would be left, say why."""
        if isinstance(conflict := self._with(marks), str):
            return conflict
        for u, v, mark in marks:
            self.marks.put(u, v, mark)
        return ""

    def shared(self) -> Iterator[tuple[Mark, str]]:
        """Each mark that they all have where there is a circle, and the flaw that the other makes.

        No known rules are complete here, so a MAG is sought for each mark that none has shown.
        """
        at = self.marks.at
        circles = [(u, v) for pair in self.pag.pairs for u, v in (pair, pair[::-1])]
        circles = [(u, v) for u, v in circles if at[u][v] == CIRCLE]
        possible: set[Mark] = set()
        for u, v in track(circles, "circles", len(circles)):
            for mark, other in ((HEAD, TAIL), (TAIL, HEAD)):
                if (u, v, mark) in possible:
                    continue
                if isinstance(found := self._with([(u, v, mark)]), str):
                    yield (u, v, other), found
                    break
                possible.update((a, b, found.at[a][b]) for a, b in circles)


def _as_arrows(pag: Marks) -> list[tuple[int, int, int, int]]:
    """The edges, with `o->` and `--o` as `->`."""
    arrows = {(CIRCLE, HEAD): (TAIL, HEAD), (TAIL, CIRCLE): (TAIL, HEAD)}
    arrows |= {ends[::-1]: marks[::-1] for ends, marks in arrows.items()}
    return [(u, *arrows.get((a, b), (a, b)), v) for u, a, b, v in pag.edges()]


def _without_circles(pag: Marks) -> Marks:
    """The same, with `o-o` directed so as to make no cycle or v-structure, if that can be done."""
    edges = _as_arrows(pag)
    ports: list[int] = []
    for u, here, there, v in edges:
        if here == CIRCLE:
            ports += (2 * u + TAIL, 2 * v + TAIL)
        elif here != there:
            ports += (2 * u + TAIL, 2 * v + HEAD) if there == HEAD else (2 * v + TAIL, 2 * u + HEAD)
    pattern = Pattern(len(pag.at), ports)
    pattern.extend()
    for k, (u, here, _, v) in enumerate(edges):
        if here == CIRCLE:
            edges[k] = (u, HEAD, TAIL, v) if v in pattern.parents[u] else (u, TAIL, HEAD, v)
    return Marks(len(pag.at), edges)


class _Conflict(NamedTuple):
    """The first flaw that a search met in the marks that were `forced`, or in a reading of them."""

    flaw: Flaw
    forced: Marks
    certain: bool


def _search(nodes: Sequence[Hashable], pag: Marks, assumed: list[Mark]) -> Marks | _Conflict:
    """A MAG that fits `pag` and has the `assumed` marks, or else the conflict.

    No known rules are complete under background knowledge. So where the usual reading of the
    circles has a flaw, both marks are tried for one of the circles in it.
    """
    untried, conflict, summary, work = [assumed], None, "", 0
    while untried:
        limits.PAG_SEARCH.check(work, f"no MAG was found that fits this PAG: {summary}")
        work += len(pag.pairs)
        assumed = untried.pop()
        forced = Marks(len(pag.at), pag.edges())
        for u, v, mark in assumed:
            forced.put(u, v, mark)
        forced.spread_arrowheads()
        forced.spread_selection()
        flaw = _new_collider(pag, forced) or _flaw(forced)
        circle = None
        if flaw is None:
            # A flaw of the arrows comes first, as it can leave no good way to direct the `o-o`.
            if (flaw := _flaw(Marks(len(pag.at), _as_arrows(forced)))) is None:
                mag = _without_circles(forced)
                if (flaw := _new_collider(pag, mag) or _flaw(mag)) is None:
                    return mag
            circle = next((u, v) for u, v in flaw.ends() if forced.at[u][v] == CIRCLE)
        conflict = conflict or _Conflict(flaw, forced, certain=circle is None)
        if circle:
            summary = summary or _described(nodes, pag, conflict)
            u, v = circle
            usual = flaw.marks.at[u][v]
            untried += ([*assumed, (u, v, mark)] for mark in (usual, HEAD + TAIL - usual))
    assert conflict is not None
    return conflict


def _described(nodes: Sequence[Hashable], pag: Marks, conflict: _Conflict) -> str:
    """The flaw, and the edges that lead to it as they were written."""
    flaw, forced, certain = conflict
    ends = flaw.ends()
    if all(pag.at[u][v] != CIRCLE for u, v in ends):
        return f"it has {flaw.text(nodes)}"
    seen = set(ends)
    for end in ends:
        for cause in forced.causes.get(end, ()):
            if cause not in seen:
                seen.update((cause, cause[::-1]))
                ends += (cause, cause[::-1])
    shown, rest = words.first((pair for pair in pag.pairs if pair in seen), _SHOWN)
    written = "; ".join(_path(nodes, pag, list(pair)) for pair in shown)
    outcome = "they force" if certain else "one reading of their circles gives"
    return (
        f"the marks of {written}{f' {words.more(rest)}' if rest else ''} conflict, as {outcome} "
        + flaw.text(nodes)
    )


def _new_collider(pag: Marks, marks: Marks) -> Flaw | None:
    for u, heads in enumerate(marks.heads):
        for v in heads - pag.heads[u]:
            if marks.unshielded(u, v):
                w = min(heads - marks.adjacent[v] - {v})
                return Flaw("the unshielded collider {}, which is not marked", [[w, u, v]], marks)
    return None


def _flaw(marks: Marks) -> Flaw | None:
    """The first thing that a MAG can't have, among the edges without circles."""
    size = len(marks.at)
    for u, heads in enumerate(marks.heads):
        if heads and (undirected := marks.linked(u, TAIL, TAIL)):
            path = [min(heads), u, undirected[0]]
            return Flaw("an arrowhead at an end of an undirected edge, in {}", [path], marks)
    parents = [marks.linked(u, HEAD, TAIL) for u in range(size)]
    children = [marks.linked(u, TAIL, HEAD) for u in range(size)]
    waiting = [len(nodes) for nodes in parents]
    order = [u for u in range(size) if not waiting[u]]
    for u in order:
        for v in children[u]:
            waiting[v] -= 1
            if not waiting[v]:
                order.append(v)
    if len(order) < size:
        u, seen = next(u for u in range(size) if waiting[u]), set()
        while u not in seen:
            seen.add(u)
            u = next(w for w in parents[u] if waiting[w])
        return Flaw("the cycle {}", [_shortest(u, {u}, children.__getitem__)], marks)
    return _Districts(marks, order, parents, children).flaw()


class _Districts:
    """The flaws that take a `<->` edge. Sets of nodes are bits, as each node needs its own.

    In an ancestral graph, an inducing path between nodes that are not adjacent has only `<->`
    edges, and each of its ends descends from the neighbour of the other end. So both flaws lie in
    one district, and only a node that is deeper than another of its district needs a bit.
    """

    def __init__(
        self, marks: Marks, order: list[int], parents: list[list[int]], children: list[list[int]]
    ):
        self.marks, self.order, self.parents, self.children = marks, order, parents, children
        self.spouses = [marks.linked(u, HEAD, HEAD) for u in range(len(order))]
        depth = [0] * len(order)
        for u in order:
            depth[u] = max((depth[w] + 1 for w in parents[u]), default=0)
        least: dict[int, int] = {}
        for top in sorted(order, key=depth.__getitem__):
            stack = [top]
            while stack:
                if (u := stack.pop()) not in least:
                    least[u] = depth[top]
                    stack += self.spouses[u]
        self.deep = [u for u in reversed(order) if depth[u] > least[u]]
        self.place = {u: k for k, u in enumerate(self.deep)}
        limits.MAG_ANCESTRY.check(len(self.deep) * sum(1 for nodes in children if nodes))
        self.below = [0] * len(order)
        for u in reversed(order):
            for v in children[u]:
                self.below[u] |= self.below[v] | self._bits([v])

    def _bits(self, nodes: Iterable[int]) -> int:
        return sum(1 << self.place[u] for u in nodes if u in self.place)

    def _is_ancestor(self, u: int, v: int) -> bool:
        return v in self.place and self.below[u] >> self.place[v] & 1 == 1

    def _descent(self, u: int, ends: set[int]) -> list[int]:
        return _shortest(u, ends, self.children.__getitem__)

    def flaw(self) -> Flaw | None:
        for v in reversed(self.deep):
            for u in self.spouses[v]:
                if self._is_ancestor(u, v):
                    sentence = "{} between a node and its descendant, by {}"
                    return Flaw(sentence, [[u, v], self._descent(u, {v})], self.marks)
        beside: dict[int, int] = {}  # the spouses of each node's ancestors
        for v in self.order if self.deep else ():
            others = beside.pop(v, 0)
            if others and v in self.place and (far := self._induced(v, others)) is not None:
                return self._inducing_path(far, v)
            if self.children[v] and (others := others | self._bits(self.spouses[v])):
                for child in self.children[v]:
                    beside[child] = beside[child] | others if child in beside else others
        return None

    def _induced(self, v: int, others: int) -> int | None:
        """One of `others` that an inducing path joins to v, with one search for them all."""
        others &= ~self._bits([v, *self.marks.adjacent[v]])
        reached = {v: others}
        queue = deque([v])
        while queue:
            here = queue.popleft()
            for u in self.spouses[here]:
                ends = reached[here]
                if u in self.place and ends >> self.place[u] & 1:
                    return u
                if not self._is_ancestor(u, v):
                    ends &= self.below[u]
                if ends & ~reached.get(u, 0):
                    reached[u] = reached.get(u, 0) | ends
                    queue.append(u)
        return None

    def _inducing_path(self, u: int, v: int) -> Flaw:
        def onward(node: int) -> Iterator[int]:
            for w in self.spouses[node]:
                if w == v or self._is_ancestor(w, u) or self._is_ancestor(w, v):
                    yield w

        path = _shortest(u, {v}, onward)
        descents = [self._descent(w, {u, v}) for w in path[1:-1]]
        shown = "; ".join(["{}"] * min(len(descents), _SHOWN))
        return Flaw(
            "the inducing path {}, whose ends are not adjacent although nothing separates them: "
            f"each collider on it is an ancestor of an end ({shown})",
            [path, *descents],
            self.marks,
        )


def _shortest(start: int, ends: set[int], onward: Callable[[int], Iterable[int]]) -> list[int]:
    """A shortest path of at least one edge from `start` to one of `ends`, which must exist."""
    before = {start: start}
    queue = deque([start])
    while True:
        u = queue.popleft()
        for v in onward(u):
            if v in ends:
                path = [v, u]
                while path[-1] != start:
                    path.append(before[path[-1]])
                return path[::-1]
            if v not in before:
                before[v] = u
                queue.append(v)


def _path(nodes: Sequence[Hashable], marks: Marks, path: list[int]) -> str:
    """`A o-> B <- C`, without the middle of a long one."""
    left, right = {TAIL: "", HEAD: "<", CIRCLE: "o"}, {TAIL: "", HEAD: ">", CIRCLE: "o"}
    steps = [words.name(nodes[path[0]])]
    for u, v in pairwise(path):
        here, there = marks.at[u][v], marks.at[v][u]
        shaft = "--" if TAIL in (here, there) and HEAD not in (here, there) else "-"
        steps.append(f"{left[here]}{shaft}{right[there]} {words.name(nodes[v])}")
    if len(steps) > 3 * _SHOWN:
        steps[_SHOWN:-_SHOWN] = [f"… ({len(steps) - 2 * _SHOWN:,} more) …"]
    return " ".join(steps)
