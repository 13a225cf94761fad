"""What a model file says. Its numbers stay text until they are asked for."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from itertools import combinations
from math import comb, prod
from typing import Any, NamedTuple, NoReturn, TypeAlias, TypeVar

from indep import limits
from indep.core import words
from indep.core.declarations import Declarations
from indep.errors import IndepError, UnknownNameError
from indep.io.faults import fault

T = TypeVar("T")
States: TypeAlias = Sequence[str]
# From the states of a table's variables to its numbers, with the last variable changing fastest.
Numbers: TypeAlias = Callable[[list[States]], Any]


class Table(NamedTuple):
    """A potential or, in a directed network, the table of the last variable of `scope`."""

    scope: list[str]
    line: int
    numbers: Numbers


class Network:
    def __init__(self, *, directed: bool = True):
        self.directed = directed
        self.states: dict[str, States] = {}
        self.lines: dict[str, int] = {}
        self.attributes: dict[Hashable, dict[str, str]] = {}
        self.tables: list[Table] = []
        self.special: dict[str, str] = {}  # nodes that are no discrete chance nodes: their kinds

    def declare(
        self, node: str, line: int, states: States, attributes: dict[str, str] | None = None
    ) -> None:
        if node in self.states:
            raise fault(line, f"{words.name(node)} is declared twice")
        self.states[node], self.lines[node] = states, line
        if attributes and attributes.get("label") == node:
            del attributes["label"]
        if attributes:
            self.attributes[node] = attributes

    def check(self) -> None:
        """Tables name declared variables, and in a directed network none has two."""
        children = set()
        for scope, line, _ in self.tables:
            for node in scope:
                if node not in self.states:
                    raise fault(line, UnknownNameError.among(node, self.states, "variable"))
            if len(set(scope)) < len(scope):
                twice = Counter(scope).most_common(1)[0][0]
                raise fault(line, f"this table names {words.name(twice)} twice")
            if self.directed and scope[-1] in children:
                raise fault(line, f"{words.name(scope[-1])} has a second table")
            children.update(scope[-1:])

    def declarations(self) -> Declarations:
        self.check()
        found = Declarations(dict.fromkeys(self.states), attributes=self.attributes)
        scopes = [table.scope for table in self.tables]
        if self.directed:
            found.edges = [(u, "->", scope[-1]) for scope in scopes for u in scope[:-1]]
            self._refuse_cut()
        else:
            limits.DECLARED_EDGES.check(sum(comb(len(scope), 2) for scope in scopes))
            found.edges = [(u, "--", v) for scope in scopes for u, v in combinations(scope, 2)]
        return found

    def _refuse_cut(self) -> None:
        """Parents are listed only with the tables, so a file without its end would lose edges.

        Yet a root may lack its table, and a published network has a spare variable at its end. So
        a cut is told by the table of the last variable, or by several that no table mentions.
        """
        settled = {table.scope[-1] for table in self.tables}
        settled.update(node for node, kind in self.special.items() if kind == "decision")
        if missing := [node for node in self.states if node not in settled]:
            spare = set(missing).difference(*(table.scope for table in self.tables))
            ends_early = missing[-1] == next(reversed(self.states)) and len(missing) > len(spare)
            if ends_early or len(spare) > 1:
                cause = f"no table gives the parents of {words.names(missing, 4)}"
                raise fault(self.lines[missing[0]], f"{cause}; is the file cut short?")


def refusal(cause: str) -> Numbers:
    """In place of numbers that can't be read. Only `read_model` meets it."""

    def refuse(_: list[States]) -> NoReturn:
        raise IndepError(f"{cause}, so only the graph of this file can be read")

    return refuse


def floats(text: str) -> list[float]:
    """The numbers in `text`, between spaces or commas."""
    try:
        return list(map(float, text.replace(",", " ").split()))
    except ValueError as error:
        raise IndepError(f"{str(error).partition(': ')[2][:40]} is not a number") from None


def as_listed(text: str) -> Numbers:
    """Numbers that are written out, with the last variable changing fastest."""
    return lambda _: floats(text)


def child_slowest(text: str) -> Numbers:
    """JavaBayes's order: all the numbers of the child's first state, then those of its second."""

    def transposed(states: list[States]) -> Sequence[float]:
        numbers = expect(floats(text), prod(map(len, states)))
        if (rows := len(numbers) // len(states[-1])) == 1:
            return numbers
        return [number for row in range(rows) for number in numbers[row::rows]]

    return transposed


def expect(numbers: Sequence[T], count: int, noun: str = "number") -> Sequence[T]:
    if len(numbers) != count:
        raise IndepError(f"expected {words.count(count, noun)}, found {len(numbers):,}")
    return numbers


# aGrUM lets the first parent change fastest, in formats whose specifications say the last. It reads
# them that way too, so a table that only passed through it is still right, and nothing tells which.
AGRUM_ORDER = refusal("aGrUM orders this format's rows against its rules")
