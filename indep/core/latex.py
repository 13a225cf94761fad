"""Names as LaTeX: mathematics where a name is a symbol or has `$` signs, escaped text otherwise."""

import re
from collections.abc import Hashable, Iterable
from typing import TypeAlias

from indep.core import formulas
from indep.core.formulas import COMMANDS, GREEK, Formula, Scripts
from indep.core.words import printable

Pieces: TypeAlias = tuple[str | Formula, ...]

_SCRIPT = r"[A-Za-z0-9]{1,2}|[0-9]+|\{[A-Za-z0-9,+-]+\}"
_SYMBOL = re.compile(
    rf"(?:\\?({'|'.join(GREEK)})|([A-Za-z{''.join(GREEK.values())}]))"
    rf"(?:_({_SCRIPT}))?(?:\^({_SCRIPT}))?"
)
_INDEXED = re.compile(r"(?s)(.+)\[([0-9t,+*<>=-]+)\]")
# In "$5 or $6" the second sign follows a space and comes before a digit, so it closes nothing.
_DOLLARS = re.compile(r"\A\$([^$]+)\$\Z|\$(?! )([^$]+)(?<! )\$(?![0-9])")
_NAMED = {letter: f"\\{word}" for word, letter in GREEK.items()}
_SPECIAL = {
    **{sign: f"\\ensuremath{{\\{command}}}" for sign, command in COMMANDS.items()},
    **{letter: f"\\ensuremath{{{command}}}" for letter, command in _NAMED.items()},
    **{char: f"\\{char}" for char in "#$%&_{}"},
    "✗": r"\ensuremath{\times}",
    "−": r"\ensuremath{\mathord-}",
    "∘": r"\ensuremath{\mathord\circ}",
    "…": r"\dots{}",
    "\xa0": "~",
    "\u200e": "",
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\texttt{\char34}",
    "`": r"\textasciigrave{}",
    "'": r"\textquotesingle{}",
}


def symbol(text: str) -> tuple[str, str, str] | None:
    """The letter, subscript and superscript of a name such as `x_{ij}` or `sigma^2`, else None."""
    match = _SYMBOL.fullmatch(text)
    if not match:
        return None
    word, letter, below, above = match.groups("")
    return GREEK.get(word, letter), below.strip("{}"), above.strip("{}")


def pieces(text: str) -> Pieces:
    r"""A name or label as text and formulas. An index becomes a subscript, if that is free.

    >>> [getattr(piece, "tex", piece) for piece in pieces(r"mean $\bar x$")]
    ['mean ', '\\bar{x}']
    >>> pieces("X[t-1]")[0].tex, pieces("$5 or $6")
    ('X_{t-1}', ('$5 or $6',))
    """
    if not (indexed := _INDEXED.fullmatch(text)):
        return _unindexed(text)
    *rest, last = _unindexed(indexed[1])
    index = formulas.plain(indexed[2].replace("<=", "≤").replace(">=", "≥"))
    if isinstance(last, str):
        return *rest, last, formulas.scripted(Formula("", ()), index)
    if isinstance(last.row[-1], Scripts):
        brackets = formulas.plain(f"[{indexed[2]}]")
        return *rest, Formula(last.tex + brackets.tex, last.row + brackets.row)
    return *rest, formulas.scripted(last, index)


def _unindexed(text: str) -> Pieces:
    if parts := symbol(text):
        letter = formulas.plain(parts[0])
        if parts[0] in _NAMED:  # `phi` is \phi, though the letter φ has the shape of \varphi
            letter = letter._replace(tex=_NAMED[parts[0]])
        below, above = (formulas.plain(part) if part else None for part in parts[1:])
        return (formulas.scripted(letter, below, above),)
    return between_dollars(text)


def between_dollars(text: str) -> Pieces:
    """Text in which only what stands between `$` signs can be mathematics."""
    found: list[str | Formula] = []
    done = 0
    for match in _DOLLARS.finditer(text):
        if formula := formulas.parse(match[1] or match[2]):
            found += [text[done : match.start()], formula]
            done = match.end()
    return tuple(filter(None, [*found, text[done:]]))


def escape(text: str) -> str:
    """`text` for LaTeX's text mode, to come out as typed."""
    escaped = "".join(_SPECIAL.get(char, char) for char in printable(text))
    # TeX would join -- and ,, into other signs, and a run of spaces into one.
    return re.sub(r"([-, ])(?=\1)", r"\1{}", escaped)


def name(node: Hashable) -> str:
    """A node for LaTeX's math mode."""
    found = pieces(str(node)) or ("",)
    return "".join(rf"\textit{{{escape(p)}}}" if isinstance(p, str) else p.tex for p in found)


def names(nodes: Iterable[Hashable]) -> str:
    return ", ".join(map(name, nodes))


def name_html(node: Hashable) -> str:
    """The same for HTML."""
    import html

    return "".join(
        f"<i>{html.escape(printable(p))}</i>" if isinstance(p, str) else formulas.to_html(p.row)
        for p in pieces(str(node))
    )
