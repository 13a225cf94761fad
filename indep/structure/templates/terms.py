"""The names in a claim about a template. Each stands for one copy or for many."""

from collections.abc import Iterable, Sequence
from itertools import combinations
from math import inf
from typing import NamedTuple, TypeAlias

from indep.core import indices, words
from indep.core.arguments import resolve, several
from indep.core.graph import Graph, Node, Nodes
from indep.errors import IndepError, OverlapError
from indep.structure.templates.template import Template, Variable

X, Y, GIVEN = range(3)


class Term(NamedTuple):
    """The copies of `variable` whose index fits `pattern` (None is any), from `first` to `last`."""

    name: Node
    variable: Variable
    pattern: tuple[int | None, ...]
    first: float = -inf
    last: float = inf

    @property
    def single(self) -> bool:
        return None not in self.pattern and (self.first == self.last or not self.variable.timed)

    @property
    def breadth(self) -> tuple[float, ...]:
        """Greater than that of any term whose copies are some of this one's."""
        if self.first == -inf:
            return self.pattern.count(None), 1, self.last
        return self.pattern.count(None), self.last == inf, -self.first

    def shared(self, other: "Term") -> "Term | None":
        """The copies that both name."""
        if self.variable is not other.variable:
            return None
        pairs = list(zip(self.pattern, other.pattern, strict=True))
        first, last = max(self.first, other.first), min(self.last, other.last)
        if first > last or any(a != b and None not in (a, b) for a, b in pairs):
            return None
        return Term(None, self.variable, tuple(a or b for a, b in pairs), first, last)


def term_of(
    variable: Variable, index: tuple[int | None, ...] = (), time: int | None = None, side: str = ""
) -> Term:
    """With no `index` it is all the copies, and with a `side` such as `<` many times."""
    name = variable.copy_name(index, time, side)
    index = index or (None,) * len(variable.plates)
    if time is None:
        return Term(name, variable, index)
    first, last = {
        "": (time, time),
        "<": (-inf, time - 1),
        "<=": (-inf, time),
        ">": (time + 1, inf),
        ">=": (time, inf),
    }[side]
    return Term(name, variable, index, first, last)


Terms: TypeAlias = Sequence[Sequence[Term]]  # those of x, of y and of what is given


def as_drawn(graph: Graph, *parts: Iterable[Node]) -> bool:
    """Whether these names ask no more than the graph as it is drawn can answer.

    That is so without time and indices, as folding all copies onto one keeps a walk active.
    """
    names = (name for part in parts for name in part if name not in graph)
    return not graph.temporal and all(indices.split(name).variable is name for name in names)


def read_terms(template: Template, *parts: Nodes) -> list[list[Term]]:
    """A copy that several terms name belongs to the narrowest, so that one must be clear."""
    known = template.variables
    terms = [[read_term(template, name) for name in several(part, known)] for part in parts]
    if error := overlap(terms):
        raise error
    return terms


def overlap(terms: Terms) -> OverlapError | None:
    part_of: dict[tuple[object, ...], int] = {}
    broad: dict[Variable, list[tuple[int, Term]]] = {}
    for part, listed in enumerate(terms):
        for term in listed:
            if part_of.setdefault(term[1:], part) != part:
                return OverlapError.of(term.name, given=part == GIVEN)
            if not term.single:
                broad.setdefault(term.variable, []).append((part, term))
    for alike in broad.values():
        for (part, term), (other_part, other) in combinations(alike, 2):
            both = term.shared(other) if part != other_part else None
            if both and both[1:] not in part_of:
                return OverlapError(
                    f"{words.name(term.name)} and {words.name(other.name)} have copies in common; "
                    "the sets of a question must not overlap"
                )
    return None


def read_term(template: Template, name: Node) -> Term:
    variables = template.variables
    if variable := variables.get(name):
        return term_of(variable)
    part = indices.split(name)
    # A variable's own name may have an index, as after plates have been unrolled.
    own = next((k for k in range(len(part.copy), 0, -1) if _stem(part, k) in variables), 0)
    variable, index = variables[resolve([_stem(part, own)], variables)[0]], part.copy[own:]
    if cause := _fault(variable, part, index):
        raise IndepError(f"in {words.name(name)}, {cause}")
    return term_of(variable, index, part.time, part.relation)


def _stem(part: indices.Indexed, length: int) -> Node:
    return indices.Indexed(part.variable, part.copy[:length]).name


def _fault(variable: Variable, part: indices.Indexed, index: tuple[int | None, ...]) -> str:
    name, plates = words.name(variable.name), variable.plates
    if part.time is not None and not variable.timed:
        return f"{name} has no time; a variable that changes is written {name}[t] in the graph"
    if index and not plates:
        hint = f"; its times are written {name}[t], {name}[t-1], …" if variable.timed else ""
        return f"{name} is in no plate, so it takes no such index{hint}"
    if index and len(index) != len(plates):
        example = variable.copy_name((1,) * len(plates), part.time)
        hint = ", where * stands for all" if len(index) < len(plates) else ""
        around = f"the plate{'s' if len(plates) > 1 else ''} {words.names(plates)}"
        return f"{name} takes an index for {around}, as in {words.name(example)}{hint}"
    return "copies are counted from 1" if 0 in index else ""


def named_indices(template: Template, terms: Terms) -> dict[str, list[int]]:
    """For each plate, the indices that the terms name, in order."""
    named: dict[str, set[int]] = {plate: set() for plate in template.plates}
    for term in _each(terms) if named else ():
        for plate, index in zip(term.variable.plates, term.pattern, strict=True):
            if index:
                named[plate].add(index)
    return {plate: sorted(found) for plate, found in named.items()}


def with_spare(named: list[int]) -> list[int]:
    """These indices and one more, which stands for all the others.

    Folding the others onto it turns an active walk into an active walk, so one is enough.
    """
    return sorted([*named, min(set(range(1, len(named) + 2)).difference(named))])


def named_times(terms: Terms) -> range:
    """From the first time that is named to the last. Beyond them, each is like the next."""
    times = [int(end) for term in _each(terms) for end in term[3:] if abs(end) != inf]
    return range(min(times, default=0), max(times, default=0) + 1)


def _each(terms: Terms) -> Iterable[Term]:
    return (term for part in terms for term in part)
