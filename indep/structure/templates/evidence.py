"""What a question asks about and what it knows, for each copy and at every time."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from math import inf
from typing import NamedTuple

from indep.structure.templates.copies import Copies, Place
from indep.structure.templates.terms import GIVEN, Terms, named_indices, named_times


class Side(NamedTuple):
    """The times before a window, or after it: the series asked about there, and those known.

    What is `known` repeats with a period, starting from the time next to the window.
    """

    asked: frozenset[int]
    known: tuple[frozenset[int], ...]


class Evidence:
    """`parts` maps a copy and a time to X, Y or GIVEN. Beyond the `named` times, time is ±inf.

    A window must hold `times`, after which what is known only repeats, with `period`.
    """

    def __init__(self, copies: Copies, terms: Terms, *, determine: bool = True):
        self.copies, self.terms = copies, terms
        self.times = self.named = named = named_times(terms)
        self.parts: dict[tuple[int, float | None], int] = {}
        listed = [(part, term) for part, each in enumerate(terms) for term in each]
        for part, term in sorted(listed, key=lambda pair: pair[1].breadth, reverse=True):
            times: list[float | None] = [None]
            if term.variable.timed:
                times = [end for end in (term.first, term.last) if abs(end) == inf]
                times += range(int(max(term.first, named[0])), int(min(term.last, named[-1])) + 1)
            self.parts |= {(k, time): part for k in copies.matching(term) for time in times}
        self.needs_future = self._needs_future()
        self.determined: set[tuple[int, float | None]] = set()
        self.period = 1
        if determine and copies.functions:
            self._determine()
        if self.needs_future:  # so that no edge leads from the past straight to the future
            length = max(len(self.times), copies.template.longest_lag)
            self.times = range(self.times.stop - length, self.times.stop)

    def _needs_future(self) -> bool:
        """Otherwise no later node is an ancestor of one that counts, so no active trail has any."""
        template, copies = self.copies.template, self.copies.copies
        later = [(copies[k][0], part) for (k, time), part in self.parts.items() if time == inf]
        return template.looks_ahead or any(
            part != GIVEN or variable in template.colliders for variable, part in later
        )

    def _slot(self, copy: int, time: float | None) -> tuple[int, float | None]:
        if time is None or not self.copies.timed[copy]:
            return copy, None
        return copy, -inf if time < self.named.start else inf if time >= self.named.stop else time

    def part(self, copy: int, time: int | None) -> int | None:
        return self.parts.get(self._slot(copy, time))

    @cached_property
    def _indices(self) -> dict[str, set[int]]:
        named = named_indices(self.copies.template, self.terms)
        return {plate: set(listed) for plate, listed in named.items()}

    def pattern(self, copy: int) -> tuple[int | None, ...]:
        """A copy's index, with None for each that the question does not name."""
        variable, index = self.copies.copies[copy]
        pairs = zip(variable.plates, index, strict=True)
        return tuple(i if i in self._indices[plate] else None for plate, i in pairs)

    def observed(self, copy: int, time: int | None) -> bool:
        """Whether a copy is given, fixed or selected."""
        return copy in self.copies.always_known or self.part(copy, time) == GIVEN

    def known(self, copy: int, time: int | None) -> bool:
        """Whether a copy is observed or, where that can matter, determined."""
        if self.observed(copy, time):
            return True
        slot = self._slot(copy, time)
        if time is not None and slot[1] == inf and self.needs_future:
            last = self.times[-1]
            slot = copy, time if time <= last else last - (last - time) % self.period
        return slot in self.determined

    def _determine(self) -> None:
        """Go through the constants, the past, the named times, and the future until it repeats."""
        copies, named = self.copies, self.named
        constants, series = (
            [k for k in ks if k in copies.functions] for ks in (copies.constants, copies.series)
        )
        self._close(constants, None)
        self._close(series, named.start - 1)
        for time in named:
            self._close(series, time)
        inputs = {(parent, lag) for k in series for parent, lag in copies.parents[k]}
        recent = [(parent, back) for parent, lag in inputs for back in range(lag)]
        seen: dict[tuple[bool, ...], int] = {}
        while series and self.needs_future:
            last = self.times[-1]
            state = tuple(self.known(parent, last - back) for parent, back in recent)
            if seen.setdefault(state, last) != last:
                self.period = last - seen[state]
                break
            self.times = range(named.start, last + 2)
            copies.check_size(len(self.times) * (1 + len(recent) // len(copies.copies)))
            self._close(series, last + 1)
        self._close(constants, None, range(named.start - 1, self.times.stop + 1))

    def _close(self, functions: list[int], time: int | None, every_time: range = range(0)) -> None:
        """Add those whose parents are known. A constant needs a series at `every_time`."""

        def is_known(parent: int, lag: int) -> bool:
            if time is not None or not self.copies.timed[parent]:
                return self.known(parent, None if time is None else time - lag)
            return bool(every_time) and all(self.known(parent, t) for t in every_time)

        when = -inf if time is not None and time < self.named.start else time
        size = -1
        while size < (size := len(self.determined)):
            for k in functions:
                if all(is_known(*parent) for parent in self.copies.parents[k]):
                    self.determined.add((k, when))

    def past(self) -> Side:
        return self._side(-inf, [self.named.start - 1])

    def future(self, window: range) -> Side | None:
        times = range(window.stop, window.stop + self.period)
        return self._side(inf, times) if self.needs_future else None

    def _side(self, end: float, times: Iterable[int]) -> Side:
        parts = {k: part for (k, time), part in self.parts.items() if time == end}
        possible = [*parts, *self.copies.always_known, *{k for k, _ in self.determined}]
        series = [k for k in possible if self.copies.timed[k]]
        known = tuple(frozenset(k for k in series if self.known(k, time)) for time in times)
        return Side(frozenset(k for k, part in parts.items() if part != GIVEN), known)

    def marked(self, times: range) -> Iterator[tuple[Place, int]]:
        """Each place at these times that is in x, in y or known, with X, Y or GIVEN."""
        spans = {
            -inf: range(times.start, self.named.start),
            inf: range(self.named.stop, times.stop),
        }
        for (k, when), part in self.parts.items():
            for time in [None] if when is None else spans[when] if when in spans else [int(when)]:
                if part == GIVEN or not self.known(k, time):
                    yield (k, time), part
        for k in {k for k, _ in self.determined}:
            every_time = times if self.copies.timed[k] else [None]
            yield from (((k, time), GIVEN) for time in every_time if self.known(k, time))
