"""Tidy a small layered drawing the way a person would: even steps, straight edges, symmetry.

By itself `dot` leaves most colliders off centre, and many edges nearly upright or behind a node.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise

from indep.figures.geometry import Box, Outline, Point, lines_cross

MAX_NODES = 16
MAX_EDGES = 24
# What counts against a drawing, where an edge that leans by one half-step counts 1.
BREADTH, OFF_CENTRE, CROSSING, THROUGH_NODE = 0.3, 4, 14, 20


class Lattice:
    """Nodes keep their heights, and slide sideways in half-steps while that lowers the cost.

    Each pair `in_order` stays left and right.
    """

    def __init__(
        self,
        centres: Sequence[Point],
        outlines: Sequence[Outline],
        pairs: Sequence[tuple[int, int]],
        in_order: Sequence[tuple[int, int]],
        step: float,
        gap: float,
    ):
        # Long boxes differ in width, so they need finer steps than equal circles do.
        self.parts = 1 if max(outline.box.width for outline in outlines) < 80 else 2
        step /= self.parts
        self.heights = [centre.imag for centre in centres]
        self.start = [round(centre.real / step) for centre in centres]
        self.outlines, self.pairs, self.step, self.gap = outlines, pairs, step, gap
        self.in_order = [(a, b) for a, b in in_order if centres[a].real < centres[b].real]
        levels = sorted(set(self.heights))
        self.rows = [[k for k, y in enumerate(self.heights) if y == level] for level in levels]
        for row in self.rows:
            row.sort(key=lambda k: centres[k].real)
            for a, b in pairwise(row):
                self.start[b] = max(self.start[b], self.start[a] + self._least(a, b))
        self.passed = [(u, v, self._between(u, v)) for u, v in pairs]
        self.apart = [(e, f) for e, f in combinations(pairs, 2) if self._may_cross(e, f)]
        self.couples = [
            (a, b)
            for (a, u), (b, v) in combinations([*pairs, *(pair[::-1] for pair in pairs)], 2)
            if u == v and self.heights[a] == self.heights[b] != self.heights[u]
        ]
        self.spacing = [
            (a, b, self._least(a, b)) for row in self.rows for a, b in combinations(row, 2)
        ]

    def _least(self, a: int, b: int) -> int:
        needed = (self.outlines[a].box.width + self.outlines[b].box.width) / 2 + self.gap
        return max(2, int(-(-(needed - 0.01) // self.step)))

    def _between(self, u: int, v: int) -> list[int]:
        low, high = sorted((self.heights[u], self.heights[v]))
        return [
            k
            for k, y in enumerate(self.heights)
            if (low < y < high or low == y == high) and k not in (u, v)
        ]

    def _may_cross(self, e: tuple[int, int], f: tuple[int, int]) -> bool:
        (a, b), (c, d) = (sorted(self.heights[k] for k in edge) for edge in (e, f))
        return len({*e, *f}) == 4 and a < d and c < b

    def _points(self, columns: Sequence[int]) -> list[Point]:
        return [complex(x * self.step, y) for x, y in zip(columns, self.heights, strict=True)]

    def cost(self, columns: Sequence[int], bound: float) -> float:
        """Edges should be steep, miss other nodes and not cross. Gives up on reaching `bound`."""
        if any(abs(columns[a] - columns[b]) < least for a, b, least in self.spacing):
            return bound
        if any(columns[a] > columns[b] for a, b in self.in_order):
            return bound
        total = BREADTH * (max(columns) - min(columns)) / self.parts
        total += sum((columns[u] - columns[v]) ** 2 for u, v in self.pairs) / self.parts**2
        # A node can stand midway between two others only if they are an even way apart.
        total += (
            OFF_CENTRE * sum((columns[a] - columns[b]) % 2 for a, b in self.couples) / self.parts**2
        )
        points = self._points(columns)
        for (a, b), (c, d) in self.apart:
            if total >= bound:
                return bound
            total += CROSSING * lines_cross(points[a], points[b], points[c], points[d])
        for u, v, others in self.passed:
            for k in others:
                if total >= bound:
                    return bound
                total += THROUGH_NODE * self._touches(
                    points[u], points[v], points[k], self.outlines[k]
                )
        return total

    @staticmethod
    def _touches(a: Point, b: Point, centre: Point, outline: Outline) -> bool:
        core = outline.core
        box = Box.at(centre, core.width, core.height)
        return box.gap_to_line(a, b) < outline.radius + 10

    def _changes(self, columns: list[int]) -> Iterator[list[int]]:
        groups = [[k] for k in range(len(columns))] + [list(pair) for pair in self.pairs]
        for depth, row in enumerate(self.rows):
            ordered = sorted(row, key=columns.__getitem__)
            groups += [ordered[k:] for k in range(len(row) - 1)]
            groups += [ordered[:k] for k in range(2, len(row))]
            groups.append([k for lower in self.rows[depth:] for k in lower])
        groups += [[k for k, x in enumerate(columns) if x >= cut] for cut in sorted(set(columns))]
        for group in groups:
            for shift in (1, -1, 2, -2, 3, -3, 4, -4, 6, -6)[: 2 + 4 * self.parts]:
                yield [x + shift * (k in group) for k, x in enumerate(columns)]
        for a, b, _ in self.spacing:
            swapped = list(columns)
            swapped[a], swapped[b] = columns[b], columns[a]
            yield swapped

    def tidied(self) -> list[Point] | None:
        """None if an edge between layers still meets a node, for which `dot` keeps a lane."""
        columns, least = self.start, self.cost(self.start, 1e9)
        while True:
            before = columns
            for changed in self._changes(before):
                if (cost := self.cost(changed, least)) < least - 1e-6:
                    columns, least = changed, cost
            if columns is before:
                break
        at = self._points(columns)
        passing = (
            (u, v, k) for u, v, others in self.passed for k in others if at[u].imag != at[v].imag
        )
        blocked = any(self._touches(at[u], at[v], at[k], self.outlines[k]) for u, v, k in passing)
        return None if blocked and not self.in_order else at
