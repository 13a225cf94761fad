"""Names as LaTeX: mathematics where a name is a symbol, escaped text otherwise."""

import re
from collections.abc import Hashable, Iterable

from indep.core.words import printable

_GREEK_NAMES = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau "
    "upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
)
GREEK = dict(zip(_GREEK_NAMES.split(), "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΥΦΨΩ", strict=True))
_COMMANDS = {letter: f"\\{word}" for word, letter in GREEK.items()}
_SCRIPT = r"[A-Za-z0-9]{1,2}|[0-9]+|\{[A-Za-z0-9,+-]+\}"
_SYMBOL = re.compile(
    rf"\\?({'|'.join(GREEK)})(?:_({_SCRIPT}))?(?:\^({_SCRIPT}))?"
    rf"|([A-Za-z{''.join(_COMMANDS)}])(?:_({_SCRIPT}))?(?:\^({_SCRIPT}))?"
)
_SIGNS = {
    "⊥": "perp", "→": "rightarrow", "←": "leftarrow", "↔": "leftrightarrow", "✗": "times",
    "−": "mathord-", "≤": "leq", "≥": "geq", "≈": "approx", "≠": "neq", "′": "prime",
}  # fmt: skip
_SPECIAL = {
    **{sign: f"\\ensuremath{{\\{command}}}" for sign, command in _SIGNS.items()},
    **{char: f"\\{char}" for char in "#$%&_{}"},
    **{letter: f"\\ensuremath{{{command}}}" for letter, command in _COMMANDS.items()},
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
    letter, below, above = match.groups("")[:3] if match[1] else match.groups("")[3:]
    return GREEK.get(letter, letter), below.strip("{}"), above.strip("{}")


def escape(text: str) -> str:
    """`text` for LaTeX's text mode, to come out as typed."""
    escaped = "".join(_SPECIAL.get(char, char) for char in printable(text))
    # TeX would join -- and ,, into other signs, and a run of spaces into one.
    return re.sub(r"([-, ])(?=\1)", r"\1{}", escaped)


def name(node: Hashable) -> str:
    """A node for LaTeX's math mode."""
    parts = symbol(str(node))
    if parts is None:
        return rf"\textit{{{escape(str(node))}}}"
    letter, below, above = parts
    scripts = (f"_{{{below}}}" if below else "") + (f"^{{{above}}}" if above else "")
    return _COMMANDS.get(letter, letter) + scripts


def names(nodes: Iterable[Hashable]) -> str:
    return ", ".join(map(name, nodes))
