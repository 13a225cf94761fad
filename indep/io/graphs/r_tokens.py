"""As much of R's syntax as it takes to find a call and its arguments. Nothing is ever run."""

import re
from typing import NamedTuple

from indep.core.progress import track
from indep.errors import ParseError
from indep.io.faults import Lines, fault

_TOKEN = re.compile(
    r"(?>(?:\s+|#.*)*)(?:"
    r"""[rR](?P<quote>["'])(?P<dashes>-*)(?:(?P<round>\()|(?P<square>\[)|\{)(?P<raw>[\s\S]*?)"""
    r"(?:(?(round)\)|(?(square)\]|\}))(?P=dashes)(?P=quote)|(?P<cut>\Z))"
    r"""|(?P<string>"(?>(?:[^"\\]+|\\[\s\S])*)"|'(?>(?:[^'\\]+|\\[\s\S])*)')"""
    r"|(?:[\w.]++:::?)?(?P<name>[\w.]+)|`(?P<backticks>[^`]+)`"
    r"""|(?P<sign><<?-|->>?|%[^%\n]*%|\|>|[=!<>]=|[^"'`])|(?P<unclosed>.)|\Z)"""
)
_ESCAPE = re.compile(r"(?s)\\(?:[uU]\{?([0-9a-fA-F]{4,5})\}?|(.))")


class Token(NamedTuple):
    """`kind` is `name`, `string` or the sign itself. A name has lost its `package::`."""

    kind: str
    text: str
    line: int


class Argument(NamedTuple):
    name: str
    tokens: list[Token]


def tokens(text: str) -> list[Token]:
    found, lines = [], Lines(text)
    for match in track(_TOKEN.finditer(text), "tokens"):
        kind = "raw" if match["quote"] else match.lastgroup
        if kind == "unclosed" or match["cut"] is not None:
            raise ParseError.at(text, match.start(kind or 0), "this quote is never closed")
        if kind:
            piece = _ESCAPE.sub(_unescaped, match[kind][1:-1]) if kind == "string" else match[kind]
            kinds = {"raw": "string", "backticks": "name", "sign": piece}
            found.append(Token(kinds.get(kind, kind), piece, lines.at(match.start(kind))))
    return found


def _unescaped(escape: re.Match[str]) -> str:
    return (
        chr(int(escape[1], 16)) if escape[1] else {"n": "\n", "t": "\t"}.get(escape[2], escape[2])
    )


def arguments(tokens: list[Token], start: int) -> list[Argument]:
    """Those of the call whose function's name is at `start`."""
    parts: list[list[Token]] = [[]]
    depth = 0
    for k in range(start + 2, len(tokens)):
        kind = tokens[k].kind
        if (depth := depth + (kind in ("(", "[", "{")) - (kind in (")", "]", "}"))) < 0:
            return [
                Argument(part[0].text, part[2:])
                if len(part) > 2 and part[1].kind == "="
                else Argument("", part)
                for part in parts
                if part
            ]
        if kind == "," and not depth:
            parts.append([])
        else:
            parts[-1].append(tokens[k])
    raise fault(tokens[start].line, f"the ( after {tokens[start].text} is never closed")
