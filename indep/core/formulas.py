"""Mathematics in labels: the part of LaTeX that can be set alike in every format.

A formula's LaTeX is written anew from what was understood, so nothing else reaches TeX.
"""

from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple, TypeAlias

LONGEST = 500  # characters
DEEPEST = 10  # groups within groups

_GREEK_NAMES = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau "
    "upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
)
GREEK = dict(zip(_GREEK_NAMES.split(), "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΥΦΨΩ", strict=True))

# fmt: off
_LETTERS = GREEK | {
    "epsilon": "ϵ", "varepsilon": "ε", "phi": "ϕ", "varphi": "φ", "vartheta": "ϑ", "varrho": "ϱ",
    "varsigma": "ς", "varpi": "ϖ", "ell": "ℓ",
}
_SPACED = {  # relations and binary operators
    "to": "→", "rightarrow": "→", "leftarrow": "←", "leftrightarrow": "↔", "Rightarrow": "⇒",
    "perp": "⊥", "mid": "|", "sim": "∼", "approx": "≈", "propto": "∝", "equiv": "≡", "leq": "≤",
    "le": "≤", "geq": "≥", "ge": "≥", "neq": "≠", "ne": "≠", "in": "∈", "notin": "∉",
    "subset": "⊂", "subseteq": "⊆", "times": "×", "cdot": "·", "pm": "±", "cup": "∪", "cap": "∩",
    "setminus": "∖", "oplus": "⊕", "otimes": "⊗", "odot": "⊙", "circ": "∘", "wedge": "∧",
    "land": "∧", "vee": "∨", "lor": "∨",
}
_OTHERS = {
    "ldots": "…", "dots": "…", "cdots": "⋯", "vdots": "⋮", "infty": "∞", "partial": "∂",
    "nabla": "∇", "top": "⊤", "prime": "′", "ast": "∗", "star": "⋆", "dagger": "†", "neg": "¬",
    "emptyset": "∅", "forall": "∀", "exists": "∃", "sum": "∑", "prod": "∏", "int": "∫",
    "langle": "⟨", "rangle": "⟩", "|": "‖", "{": "{", "}": "}", "%": "%", "_": "_",
    ",": "\u2009", ";": "\xa0", " ": "\xa0", "quad": "\u2003", "!": "",
    **{word: word for word in ("log", "ln", "exp", "max", "min", "arg", "det", "tanh", "Pr")},
    **{word: word for word in ("sin", "cos", "tan", "lim")},
}
_ACCENTS = {  # as combining characters
    "hat": "\u0302", "widehat": "\u0302", "tilde": "\u0303", "widetilde": "\u0303",
    "bar": "\u0304", "overline": "\u0305", "dot": "\u0307", "ddot": "\u0308", "check": "\u030c",
    "vec": "\u20d7",
}
_FACES = {  # bold, italic; None leaves it as it is
    "mathbf": (True, False), "boldsymbol": (True, None), "mathrm": (False, False),
    "mathit": (False, True),
}
# fmt: on
_ALPHABETS = {"mathcal": "SCRIPT", "mathbb": "DOUBLE-STRUCK"}
_SYNONYMS = {"bm": "boldsymbol", "operatorname": "mathrm", "textrm": "text"}
_SIGNS = _LETTERS | _SPACED | _OTHERS
# The command for a sign that is typed as itself.
COMMANDS = {sign: word for word, sign in reversed(_SIGNS.items()) if not sign.isascii()}


class Symbol(NamedTuple):
    """Some characters in one face. A relation or an operator is `spaced`."""

    text: str
    italic: bool = False
    bold: bool = False
    spaced: bool = False


class Scripts(NamedTuple):
    """The subscript and superscript of what comes before."""

    below: "Row" = ()
    above: "Row" = ()


class Fraction(NamedTuple):
    above: "Row"
    below: "Row"


Row: TypeAlias = tuple[Symbol | Scripts | Fraction, ...]


class Formula(NamedTuple):
    """`tex` is for math mode, and `row` is the same for setting without TeX."""

    tex: str
    row: Row


class _InvalidError(Exception):
    pass


@cache
def parse(source: str) -> Formula | None:
    r"""The formula between two `$`, or None unless all of it is known mathematics.

    >>> print(parse(r"\hat y_i").tex)
    \hat{y}_{i}
    >>> parse(r"\input{x}"), parse("x_1_2")
    (None, None)
    """
    from pylatexenc.latexwalker import LatexWalker, LatexWalkerError
    from pylatexenc.macrospec import LatexContextDb

    if len(source) > LONGEST:
        return None
    try:
        walker = LatexWalker(source, latex_context=LatexContextDb(), tolerant_parsing=False)
        formula = _row(walker.get_latex_nodes()[0], 0)
    except (LatexWalkerError, _InvalidError, RecursionError):
        return None
    return formula if formula.row else None


def plain(text: str) -> Formula:
    """Letters, digits and signs that have no structure, such as a simple subscript."""
    return _joined([_character(char) for char in text])


def scripted(base: Formula, below: Formula | None, above: Formula | None = None) -> Formula:
    if not below and not above:
        return base
    tex = base.tex or "{}"
    tex += f"_{{{below.tex}}}" if below else ""
    tex += f"^{{{above.tex}}}" if above else ""
    scripts = Scripts(below.row if below else (), above.row if above else ())
    return Formula(tex, (*base.row, scripts))


def _joined(parts: list[Formula]) -> Formula:
    tex = ""
    for part in parts:
        ends_in_command = "\\" in tex and tex.rpartition("\\")[2].isalpha()
        tex += f" {part.tex}" if ends_in_command and part.tex[:1].isalpha() else part.tex
    return Formula(tex, tuple(item for part in parts for item in part.row))


def _row(nodes: list[Any], depth: int) -> Formula:
    """pylatexenc's nodes, as a formula."""
    tokens = _tokens(nodes)
    terms: list[dict[str, Formula]] = []  # each has its base under "", and perhaps _ and ^
    for token in tokens:
        if not isinstance(token, str) or token not in "_^'":
            terms.append({"": _term(token, tokens, depth)})
            continue
        terms = terms or [{"": Formula("", ())}]
        if token == "'":
            before = [terms[-1]["^"]] if "^" in terms[-1] else []
            terms[-1]["^"] = _joined([*before, _sign("prime")])
        elif token in terms[-1] and not terms[-1][token].tex.endswith("prime"):
            raise _InvalidError
        else:
            before = [terms[-1][token]] if token in terms[-1] else []
            terms[-1][token] = _joined([*before, _argument(tokens, depth)])
    return _joined([scripted(term[""], term.get("_"), term.get("^")) for term in terms])


def _tokens(nodes: list[Any]) -> Iterator[Any]:
    """Single characters, commands and groups. Spaces mean nothing."""
    for node in nodes:
        if hasattr(node, "chars"):
            yield from "".join(node.chars.replace("...", "…").split())
        else:
            yield node


def _is_group(token: Any) -> bool:
    return getattr(token, "delimiters", None) == ("{", "}")


def _argument(tokens: Iterator[Any], depth: int) -> Formula:
    token: Any = next(tokens, None)
    if depth > DEEPEST:
        raise _InvalidError
    return _row(token.nodelist, depth + 1) if _is_group(token) else _term(token, tokens, depth + 1)


def _term(token: Any, tokens: Iterator[Any], depth: int) -> Formula:
    if isinstance(token, str):
        return _character(token)
    if _is_group(token):
        inner = _argument(iter([token]), depth)
        return inner._replace(tex=f"{{{inner.tex}}}")
    word = getattr(token, "macroname", "")
    word = _SYNONYMS.get(word, word)
    if word in _SIGNS:
        return _sign(word)
    if word in ("left", "right"):  # a bracket keeps its size
        bracket = _argument(tokens, depth)
        return Formula("", ()) if bracket.tex == "." else bracket
    if word == "text":
        return _words(next(tokens, None))
    if word == "frac":
        above, below = _argument(tokens, depth), _argument(tokens, depth)
        return Formula(rf"\frac{{{above.tex}}}{{{below.tex}}}", (Fraction(above.row, below.row),))
    if word in (*_ACCENTS, *_FACES, *_ALPHABETS, "sqrt"):
        inner = _argument(tokens, depth)
        return Formula(rf"\{word}{{{inner.tex}}}", _changed(word, inner.row))
    raise _InvalidError


def _character(char: str) -> Formula:
    if char in COMMANDS:
        return _sign(COMMANDS[char])
    char = char.replace("−", "-")
    if not (char.isascii() and (char.isalnum() or char in "+-=<>*/,.:;!?()[]|")):
        raise _InvalidError
    shown = {"-": "−", "*": "∗"}.get(char, char)
    return Formula(char, (Symbol(shown, italic=char.isalpha(), spaced=char in "+-=<>"),))


def _sign(word: str) -> Formula:
    sign = _SIGNS[word]
    italic = word in _LETTERS and sign.islower()
    return Formula(f"\\{word}", (Symbol(sign, italic, spaced=word in _SPACED),))


def _words(group: Any) -> Formula:
    text = group.latex_verbatim()[1:-1] if _is_group(group) else ""
    if not text or not all(char.isalnum() or char in " .,:;-()/" for char in text):
        raise _InvalidError
    if not text.isascii() and max(text) > "ÿ":  # pdfLaTeX has no other letters in text
        raise _InvalidError
    return Formula(rf"\textrm{{{text}}}", (Symbol(text),))


def _changed(word: str, row: Row) -> Row:
    """The row under an accent or a root, or in another face."""
    if word == "sqrt":
        if row[:1] == (Symbol("["),):  # the degree of a root
            raise _InvalidError
        return (Symbol("√"), *_changed("overline", row))
    if word in _ALPHABETS:
        return tuple(Symbol(_capital(item, _ALPHABETS[word])) for item in row)
    if word in _FACES:
        return tuple(_in_face(word, item) for item in row)
    places = [k for k, item in enumerate(row) if isinstance(item, Symbol)]
    if not places:
        raise _InvalidError
    marked = places if word == "overline" else [places[(len(places) - 1) // 2]]
    return tuple(
        item._replace(text=item.text + _ACCENTS[word])
        if isinstance(item, Symbol) and k in marked
        else item
        for k, item in enumerate(row)
    )


def _in_face(word: str, item: Symbol | Scripts | Fraction) -> Symbol | Scripts | Fraction:
    if not isinstance(item, Symbol):
        return type(item)(*(_changed(word, part) for part in item))
    bold, italic = _FACES[word]
    if italic is None:
        return item._replace(bold=bold)
    first = item.text[:1]  # as in TeX, small Greek letters and signs keep their face
    changes = first.isalnum() and (first.isascii() or first.isupper())
    return item._replace(bold=bold, italic=italic) if changes else item


def _capital(item: Symbol | Scripts | Fraction, alphabet: str) -> str:
    """TeX has these alphabets in capitals only. Unicode keeps some in an older block."""
    from unicodedata import lookup

    if not isinstance(item, Symbol) or not (len(item.text) == 1 and "A" <= item.text <= "Z"):
        raise _InvalidError
    try:
        return lookup(f"MATHEMATICAL {alphabet} CAPITAL {item.text}")
    except KeyError:
        return lookup(f"{alphabet} CAPITAL {item.text}")


def to_html(row: Row) -> str:
    from html import escape

    parts = []
    for item in row:
        if isinstance(item, Symbol):
            text = f"<i>{escape(item.text)}</i>" if item.italic else escape(item.text)
            parts.append(f"<b>{text}</b>" if item.bold else text)
        elif isinstance(item, Scripts):
            scripts = zip(("sub", "sup"), item, strict=True)
            parts += (f"<{tag}>{to_html(part)}</{tag}>" for tag, part in scripts if part)
        else:
            parts.append(f"<sup>{to_html(item.above)}</sup>⁄<sub>{to_html(item.below)}</sub>")
    return "".join(parts).replace("</i><i>", "")
