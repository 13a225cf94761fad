"""Rules that hold for every source file."""

import ast
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
# A closing bracket, or a constant that may end in one, and then *+, ++, ?+ or {n,}+.
POSSESSIVE_GROUP = re.compile(r"[)\0](?:[*+?]|\{\d*,?\d*\})\+")


def strings(source):
    """Each string literal, with a zero byte for each constant that an f-string fills in."""

    def piece(part):
        if isinstance(part, ast.Constant):
            return part.value
        return "\0" if ast.unparse(part.value).isupper() else "x"

    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.JoinedStr):
            yield node.lineno, "".join(map(piece, node.values))
        elif isinstance(node, ast.Constant) and isinstance(node.value, str | bytes):
            text = node.value
            yield node.lineno, text if isinstance(text, str) else text.decode("latin-1")


def possessive_groups(source):
    plain = ((line, re.sub(r"\\.", "x", text)) for line, text in strings(source))
    return sorted({line for line, text in plain if POSSESSIVE_GROUP.search(text)})


@pytest.mark.parametrize(
    ("source", "found"),
    [
        ('r"(?:ab)*+"', True),
        ('rb"(a|b)?+"', True),
        ('r"(?:ab)" "++"', True),
        ('rf"(?:{A}){{2,}}+"', True),
        ('rf"{GROUP}*+"', True),
        (r'r"(?>(?:ab)*)\s*+[()]++\)*+"', False),
    ],
)
def test_possessive_groups_are_found(source, found):
    assert bool(possessive_groups(source)) == found


def test_no_possessive_quantifier_is_on_a_group():
    """Python 3.11.0 to 3.11.4 match those wrongly. `(?>(?:...)*)` means the same, and works."""
    found = [
        f"{path.relative_to(ROOT)}:{line}"
        for path in (ROOT / "indep").rglob("*.py")
        for line in possessive_groups(path.read_text(encoding="utf-8"))
    ]
    assert found == []
