"""The grammar of claims: `A, B _|_ C | D`, as it is typed, printed or set in LaTeX."""

import re
from collections.abc import Iterator
from typing import NamedTuple, NoReturn

from indep import limits
from indep.core import indices, words
from indep.errors import ParseError


class Statement(NamedTuple):
    x: list[str]
    y: list[str]
    given: list[str]
    negated: bool
    offset: int


def statements(text: str) -> Iterator[Statement]:
    """The claims in `text`, on lines of their own or between semicolons."""
    parser = _Parser(text)
    while parser.more():
        yield parser.statement()


def states_a_claim(text: str) -> bool:
    """Whether `text` has a sign of independence, and no edge, outside quotes and comments."""
    kinds = {token.lastgroup for token in _TOKEN.finditer(words.plain_lines(text))}
    return not kinds.isdisjoint(("perp", "are", "call")) and "mark" not in kinds


def name_list(text: str) -> list[str]:
    """The names in one side of a claim, such as `A, "B c"`."""
    parser = _Parser(text)
    names = parser.names()
    if parser.more():
        parser.fail("a comma")
    return names


_INDEPENDENT = r"(?:(?:conditionally|marginally) +)?(?:independent|(?:[dmσ]-)?separated)"
_SUBSCRIPT = r"(?:_(?:\{[^\n;]{0,40}?\}+|[GPpd](?!\w)))?"  # of which graph or distribution
_TOKEN = re.compile(
    rf"(?>(?:[^\S\n]++|[$\ufeff\u200b\u200e]|\\[,;:! \[\]\\]|{words.COMMENT})*)"
    r"(?:(?P<perp>(?:_\|{1,2}_|_II_(?!\w)|[⊥⟂]{1,2}|⫫"
    r"|\\(?:indep|independent|ci|Perp|(?:perp|bot)(?:(?:\\!|\s)*\\(?:perp|bot))?)(?![a-zA-Z]))"
    rf"{_SUBSCRIPT}|(?i:is +(?:not +)?{_INDEPENDENT} +(?:of|from)\b))"
    rf"|(?P<are>(?i:are +(?:not +)?{_INDEPENDENT}\b))"
    rf"|(?P<call>(?:I|CI|(?i:ind|indep|[dm]-?sep)){_SUBSCRIPT} ?\()"
    r"|(?P<negation>\\not(?![a-zA-Z])|\u0338)"
    r"|(?P<bar>[|∣]|\\(?:mid|vert|given)(?![a-zA-Z]))"
    r"|(?P<nothing>∅|\\(?:emptyset|varnothing)(?![a-zA-Z]))"
    r"|(?P<mark><?->|<-|--|[→←↔])"
    rf"|(?P<name>-?{words.BARE})(?P<index>{indices.INDEX})?"
    rf"|(?P<quoted>{words.QUOTED})(?P<quoted_index>{indices.INDEX})?"
    r"|\\?(?P<sign>[{}(),])"
    r"|(?P<zero>= *0(?![\d.]))"
    r"|(?P<stop>[\n;]|\Z)"
    r"|(?P<other>\\[a-zA-Z]+|[\s\S]))"
)


class _Parser:
    def __init__(self, text: str):
        limits.CLAIM_CHARACTERS.check(len(text))
        self.text = text = words.plain_lines(text)
        self.tokens = []
        for match in _TOKEN.finditer(text):
            kind = match.lastgroup or ""
            index = match[kind] if kind.endswith("index") else ""
            if index:
                kind = "name" if kind == "index" else "quoted"
            value = words.unquote(match[kind]) if kind == "quoted" else match[kind]
            value = indices.canonical(value + index) if index else value
            self.tokens.append((value if kind == "sign" else kind, value, match.start(kind)))
        self.at = 0

    def take(self, kind: str) -> bool:
        found = self.at < len(self.tokens) and self.tokens[self.at][0] == kind
        self.at += found
        return found

    def take_word(self, word: str) -> bool:
        return self.tokens[self.at][1].lower() == word and self.take("name")

    def take_relation(self, kind: str) -> bool:
        """Pass the sign or the words of independence. True if the words hold a `not`."""
        said = self.tokens[self.at][1].lower().split()
        if not self.take(kind):
            self.fail("_|_" if kind == "perp" else "'are independent'")
        return "not" in said

    def fail(self, wanted: str) -> NoReturn:
        kind, value, offset = self.tokens[self.at]
        cause = f"expected {wanted}, found {'the end' if kind == 'stop' else repr(value)}"
        if self.at and kind == self.tokens[self.at - 1][0] == "name":
            cause += "; put commas between names, and quotes around a name with spaces"
        elif kind == "other":
            cause += "; a name that holds it needs a pair of double quotes"
        raise ParseError.at(self.text, offset, cause)

    def more(self) -> bool:
        while self.take("stop"):
            pass
        return self.at < len(self.tokens)

    def statement(self) -> Statement:
        names_next = self.tokens[self.at + 1][0] not in ("perp", ",")
        negated = names_next and self.take_word("not")
        start = self.at
        x, y, given, denied = self.call() if self.take("call") else self.infix()
        negated ^= denied
        if not self.take("stop"):
            self.fail("a comma, | or the end of the claim")
        for kind, value, offset in self.tokens[start : self.at]:
            if kind == "name" and not value.strip("."):
                raise ParseError.at(self.text, offset, "write out the names that dots stand for")
        kind, value, offset = self.tokens[self.at - 2]
        if kind == "name" and value[-1] == ".":
            cause = f"drop the full stop; for a variable called {value} put it in quotes"
            raise ParseError.at(self.text, offset, cause)
        return Statement(x, y, given, negated, self.tokens[start][2])

    def infix(self) -> tuple[list[str], list[str], list[str], bool]:
        """`X ⊥ Y | Z`, perhaps in brackets, or in words."""
        start = self.at
        bracketed = self.take("(") and self.encloses_claim()
        self.at = start + bracketed
        x = self.names()
        if self.take_word("and"):
            y, negated = self.names(), self.take_relation("are")
        else:
            negated = self.take("negation") ^ self.take_relation("perp")
            negated ^= self.take("negation")  # a combining slash follows its sign
            y = self.names()
        bracketed = bracketed and not self.take(")")  # as in (X ⊥ Y) | Z
        given = self.given()
        if bracketed and not self.take(")"):
            self.fail("a closing bracket")
        return x, y, given, negated

    def call(self) -> tuple[list[str], list[str], list[str], bool]:
        """The rest of `I(X; Y | Z)`. With commas alone, books differ on which set is given."""
        grouped, x = self.tokens[self.at][0] == "{", self.names()
        if (self.tokens[self.at][1] == ";" and self.take("stop")) or (
            grouped and self.take(",") and self.tokens[self.at][0] == "{"
        ):
            y = self.names()
        elif len(x) == 2 and not grouped:
            x, y = x[:1], x[1:]
        else:
            self.fail("; between the two sides, as in I(X; Y | Z)")
        given = self.given()
        if not self.take(")"):
            self.fail("a closing bracket")
        self.take("zero")
        return x, y, given, False

    def given(self) -> list[str]:
        if not (self.take("bar") or self.take_word("given")) or self.take("nothing"):
            return []
        return [] if self.tokens[self.at][0] in ("stop", ")") else self.names()

    def encloses_claim(self) -> bool:
        """After an opening bracket: does ⊥ come before it closes?"""
        kinds = (self.tokens[k][0] for k in range(self.at, len(self.tokens)))
        return next(kind for kind in kinds if kind in ("perp", "(", ")", "stop")) != ")"

    def names(self) -> list[str]:
        close = "}" if self.take("{") else ")" if self.take("(") else None
        if close and self.take(close):
            return []
        found = []
        while True:
            found.append(self.tokens[self.at][1])
            if not (self.take("name") or self.take("quoted")):
                self.fail("a name")
            if close and self.take(close):
                return found
            if not self.take(",") and not close:
                return found
