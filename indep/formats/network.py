"""What a model file says. Its numbers stay text until they are asked for."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from itertools import combinations
from math import comb
from typing import Any, NamedTuple, NoReturn, TypeAlias

from indep.core import arrows, words
from indep.errors import IndepError, TooLargeError, UnknownNameError
from indep.formats.faults import fault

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

    def declare(self, node: str, line: int, states: States, **attributes: str | None) -> None:
        if node in self.states:
            raise fault(line, f"{words.name(node)} is declared twice")
        self.states[node], self.lines[node] = states, line
        if attributes.get("label") == node:
            del attributes["label"]
        if said := {key: text for key, text in attributes.items() if text}:
            self.attributes[node] = said

    def check(self) -> None:
        """Tables name declared variables, and a directed network has one for each."""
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
        if self.directed and len(children) < len(self.states):
            node = next(node for node in self.states if node not in children)
            cause = "has no table, so its parents are not known; is the file cut short?"
            raise fault(self.lines[node], f"{words.name(node)} {cause}")

    def declarations(self) -> arrows.Declarations:
        self.check()
        found = arrows.Declarations(dict.fromkeys(self.states), attributes=self.attributes)
        scopes = [table.scope for table in self.tables]
        if self.directed:
            found.edges = [(u, "->", scope[-1]) for scope in scopes for u in scope[:-1]]
        elif sum(comb(len(scope), 2) for scope in scopes) > arrows.MAX_EDGES:
            raise TooLargeError(f"the tables make more than {arrows.MAX_EDGES:,} edges")
        else:
            found.edges = [(u, "--", v) for scope in scopes for u, v in combinations(scope, 2)]
        return found


def refusal(cause: str) -> Numbers:
    """In place of numbers that no discrete table can hold."""

    def refuse(_: list[States]) -> NoReturn:
        raise IndepError(f"{cause}; only the graph of this file can be read")

    return refuse


def floats(text: str) -> list[float]:
    """The numbers in `text`, between spaces or commas."""
    try:
        return list(map(float, text.replace(",", " ").split()))
    except ValueError as error:
        raise IndepError(f"{str(error).partition(': ')[2][:40]} is not a number") from None


def listed(text: str) -> Numbers:
    """Numbers that are written out, with the last variable changing fastest."""
    return lambda _: floats(text)
