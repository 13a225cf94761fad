"""`Claim`: a statement of conditional independence."""

from collections.abc import Collection
from typing import Any, TypeAlias

from indep.core import words
from indep.core.arguments import resolve, several
from indep.core.claim_text import Statement, statements
from indep.core.graph import Graph, Node, Nodes
from indep.core.phrases import Phrase, names
from indep.errors import IndepError, OverlapError, ParseError, UnknownNameError

Parts: TypeAlias = tuple[tuple[Node, ...], tuple[Node, ...], tuple[Node, ...]]


class Claim:
    """X ⊥ Y | Z: once Z is known, X says nothing about Y. With `negated`, the opposite.

    `x`, `y` and `given` are frozensets, and `parts` holds the three in the order written.

    >>> claim = Claim.parse("A, B _|_ C | D")
    >>> print(claim)
    A, B ⊥ C | D
    >>> claim == Claim("C", ["B", "A"], "D")
    True
    """

    __slots__ = ("_from_text", "_negated", "_parts", "_place")

    def __init__(self, x: Nodes, y: Nodes, given: Nodes = (), *, negated: bool = False):
        self._parts: Parts = (several(x), several(y), several(given))
        self._negated = bool(negated)
        self._from_text = False
        self._place = ""  # the file and line that it was read from
        xs, ys, zs = self._parts
        if not xs or not ys:
            raise IndepError("a claim needs at least one variable on each side")
        seen = set(xs)
        for part in (ys, zs):
            for node in part:
                if node in seen:
                    raise OverlapError.of(node, given=part is zs)
            seen.update(part)

    @classmethod
    def trusted(cls, parts: Parts, negated: bool = False) -> "Claim":
        """A claim from tuples known to be disjoint and without repeats, for long listings."""
        claim = object.__new__(cls)
        claim._parts = parts
        claim._negated = negated
        claim._from_text = False
        claim._place = ""
        return claim

    @classmethod
    def parse(cls, text: str) -> "Claim":
        """Read `A, B _|_ C | D, E`. A leading `not` negates."""
        if not isinstance(text, str):
            raise IndepError(f"expected text such as 'A _|_ B | C', not {text!r}")
        text = words.plain_lines(text)
        found = list(statements(text))
        if len(found) != 1:
            offset = found[1].offset if found else 0
            raise ParseError.at(text, offset, "expected one claim, such as A _|_ B | C")
        return cls._stated(found[0])

    @classmethod
    def _stated(cls, statement: Statement) -> "Claim":
        claim = cls(statement.x, statement.y, statement.given, negated=statement.negated)
        claim._from_text = True
        return claim

    @property
    def parts(self) -> Parts:
        return self._parts

    @property
    def x(self) -> frozenset[Node]:
        return frozenset(self._parts[0])

    @property
    def y(self) -> frozenset[Node]:
        return frozenset(self._parts[1])

    @property
    def given(self) -> frozenset[Node]:
        return frozenset(self._parts[2])

    @property
    def negated(self) -> bool:
        return self._negated

    @property
    def variables(self) -> tuple[Node, ...]:
        """Every variable: those of x, then y, then `given`."""
        return self._parts[0] + self._parts[1] + self._parts[2]

    @property
    def independence(self) -> "Claim":
        """This claim without its negation."""
        return Claim.trusted(self._parts)

    def __invert__(self) -> "Claim":
        return Claim.trusted(self._parts, not self._negated)

    def on(self, known: Graph | Collection[Node], noun: str = "node") -> "Claim":
        """This claim about `known`, whose members text may name by their `str`."""
        if self._from_text:
            twice = known._ambiguous if isinstance(known, Graph) else words.ambiguous(known)
            if twice and (name := next((v for v in self.variables if v in twice), None)):
                raise IndepError(
                    f"{name} in text could be two {noun}s, as the string {name!r} is one and "
                    "another prints the same; build the claim with Claim(x, y, given)"
                )
        if all(name in known for name in self.variables):
            return self
        members = known._wiring.number if isinstance(known, Graph) else known
        parts = map(known._by_label, self._parts) if isinstance(known, Graph) else self._parts
        try:
            x, y, given = (resolve(part, members, noun) for part in parts)
        except UnknownNameError as error:
            raise UnknownNameError(f"{self._place}{error}") from None
        return Claim(x, y, given, negated=self._negated)

    def text(self, limit: int | None = None) -> str:
        """The claim as text, with each set cut to `limit` names."""
        return str(self.phrase(limit))

    def phrase(self, limit: int | None = None) -> Phrase:
        """The same, with its names kept as names."""
        x, y, given = (names(part, limit) for part in self._parts)
        stated = Phrase(x, " ⊥ ", y, " | " + given if given else "")
        return "not " + stated if self._negated else stated

    def to_latex(self) -> str:
        """The claim for math mode."""
        from indep.core import latex

        x, y, given = map(latex.names, self._parts)
        sign = r"\not\perp" if self._negated else r"\perp"
        return f"{x} {sign} {y}" + (rf" \mid {given}" if given else "")

    def to_dict(self) -> dict[str, Any]:
        x, y, given = map(list, self._parts)
        return {"x": x, "y": y, "given": given, "negated": self._negated, "text": str(self)}

    def __str__(self) -> str:
        return self.text()

    def __repr__(self) -> str:
        if all(isinstance(name, str) for name in self.variables):
            return f"Claim.parse({str(self)!r})"
        sets = ", ".join(repr(list(part)) for part in self._parts)
        return f"Claim({sets}{', negated=True' * self._negated})"

    def _identity(self) -> tuple[object, ...]:
        return frozenset((self.x, self.y)), self.given, self._negated

    def __eq__(self, other: object) -> bool:
        return self._identity() == other._identity() if isinstance(other, Claim) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._identity())

    def __reduce__(self) -> tuple[Any, ...]:
        if self._from_text:
            return Claim.parse, (str(self),)
        return Claim.trusted, (self._parts, self._negated)


ClaimLike: TypeAlias = Claim | str


def as_claim(claim: ClaimLike) -> Claim:
    if isinstance(claim, str):
        return Claim.parse(claim)
    if isinstance(claim, Claim):
        return claim
    raise IndepError(f"expected a Claim or text such as 'A _|_ B | C', not {claim!r}")


def parse_claims(text: str, file: str = "") -> list[Claim]:
    """Claims on lines of their own or between semicolons, with `#` comments.

    Those of a `file` keep their place in it, for the error that an unknown name will raise.
    """
    text = words.plain_lines(text)
    claims, line, counted = [], 1, 0
    for statement in statements(text):
        try:
            claims.append(Claim._stated(statement))
        except IndepError as error:
            raise ParseError.at(text, statement.offset, str(error)) from None
        if file:
            line += text.count("\n", counted, statement.offset)
            counted = statement.offset
            claims[-1]._place = f"{file}, line {line}: "
    return claims
