"""The copies of a template's variables, and finite graphs of them."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import product
from math import inf
from typing import NamedTuple, TypeAlias

from indep import limits
from indep.core.declarations import Declarations
from indep.core.graph import Node
from indep.structure.templates.template import Link, Template, Variable
from indep.structure.templates.terms import Term

Place: TypeAlias = tuple[int, int | None]  # a copy's number, and a time unless it is constant
Naming: TypeAlias = Callable[[Variable, tuple[int, ...], int | None], Node]


class TimedName(str):
    """A name such as `X[t-1]` for that one node. A graph of these is no template."""

    __slots__ = ()


def relative_name(variable: Variable, index: tuple[int, ...], time: int | None) -> Node:
    name = variable.copy_name(index, time)
    return name if time is None else TimedName(name)


def place_order(place: Place) -> tuple[float, int]:
    """The constants first, and then time by time."""
    return -inf if place[1] is None else place[1], place[0]


class Join(NamedTuple):
    """A link between two copies, by their numbers."""

    u: int
    v: int
    link: Link


class Copies:
    """A template whose plates are unrolled on these `indices`. Time is still open.

    The copies that change in time are the `series`, parents first.
    """

    def __init__(self, template: Template, indices: Mapping[str, Sequence[int]]):
        self.template, self.indices = template, indices
        self.check_size(1)
        self.copies = [(v, i) for v in template.variables.values() for i in self._choices(v.plates)]
        self.number = {copy: k for k, copy in enumerate(self.copies)}
        self.timed = [variable.timed for variable, _ in self.copies]
        ordered = [self.number[v, i] for v in template.order for i in self._choices(v.plates)]
        self.series = [k for k in ordered if self.timed[k]]
        self.constants = [k for k in ordered if not self.timed[k]]
        self.joins = [join for link in template.links for join in self._joins(link)]
        self.always_known = self._having(lambda v: bool(v.roles & {"fixed", "selected"}))
        self.functions = self._having(template.functions.__contains__)

    def size(self, times: int) -> int:
        """The nodes and edges at so many times."""
        return self.template.size({p: len(listed) for p, listed in self.indices.items()}, times)

    def check_size(self, times: int) -> None:
        limits.UNROLLED_SIZE.check(self.size(times))

    def _choices(self, plates: Iterable[str]) -> Iterator[tuple[int, ...]]:
        return product(*(self.indices[plate] for plate in plates))

    def _joins(self, link: Link) -> Iterator[Join]:
        plates = list(dict.fromkeys(link.u.plates + link.v.plates))
        at_v = [plates.index(plate) for plate in link.v.plates]
        for index in self._choices(plates):
            u = self.number[link.u, index[: len(link.u.plates)]]
            yield Join(u, self.number[link.v, tuple(index[k] for k in at_v)], link)

    def _having(self, trait: Callable[[Variable], bool]) -> frozenset[int]:
        return frozenset(k for k, (variable, _) in enumerate(self.copies) if trait(variable))

    def matching(self, term: Term) -> list[int]:
        """The copies that a term names, at some time."""
        plates = zip(term.variable.plates, term.pattern, strict=True)
        choices = product(*((index,) if index else self.indices[plate] for plate, index in plates))
        return [self.number[term.variable, index] for index in choices]

    @cached_property
    def parents(self) -> list[list[tuple[int, int]]]:
        """For each copy, its parents with their lags."""
        found: list[list[tuple[int, int]]] = [[] for _ in self.copies]
        for u, v, link in self.joins:
            if link.mark == "->":
                found[v].append((u, link.lag))
        return found

    def places(self, times: Sequence[int]) -> list[Place]:
        """The constants, and then each of these times."""
        self.check_size(len(times))
        series = sorted(self.series)
        constants = [(k, None) for k in sorted(self.constants)]
        return [*constants, *((k, time) for time in (times if series else ()) for k in series)]

    def declarations(
        self,
        places: Collection[Place],
        naming: Naming = relative_name,
        determined: Callable[[int, int | None], bool] = lambda copy, time: False,
        shift: int = 0,
    ) -> Declarations:
        """These places and the edges among them, whose times are `shift` later than as written.

        A copy that has lost a parent is no function of the rest, unless it is `determined` anyway.
        """
        names = {(k, time): naming(*self.copies[k], time) for k, time in places}
        times: list[list[int | None]] = [[] for _ in self.copies]
        for k, time in names:
            times[k].append(time)
        found = Declarations(dict.fromkeys(names.values()), kind=self.template.graph._declared)
        for u, v, link in self.joins:
            if self.timed[u] and self.timed[v]:
                ends = [((u, t - link.lag), (v, t)) for t in times[v] if t is not None]
                pairs = [(names[a], names[b]) for a, b in ends if a in names]
            else:
                pairs = [(names[u, s], names[v, t]) for s in times[u] for t in times[v]]
            edges = [(a, link.mark, b) for a, b in pairs]
            found.edges += edges
            if link.attributes:
                found.edge_attributes.update((edge, dict(link.attributes)) for edge in edges)
        for (k, time), name in names.items():
            variable = self.copies[k][0]
            said = variable.attributes | dict.fromkeys(sorted(variable.roles), "")
            if time is not None:
                said |= variable.at_time.get(time - shift, {})
            if "deterministic" in said and not (self._whole(k, time, names) or determined(k, time)):
                del said["deterministic"]
            if said:
                found.attributes[name] = said
        return found

    def _whole(self, copy: int, time: int | None, places: Collection[Place]) -> bool:
        """Whether all the parents of this place are among `places`."""
        timed = [(parent, lag) for parent, lag in self.parents[copy] if self.timed[parent]]
        kept = (time is not None and (parent, time - lag) in places for parent, lag in timed)
        return copy in self.functions and all(kept)
