"""Which column a name stands for."""

import re
from collections.abc import Sequence
from unicodedata import normalize

from indep.core import words
from indep.core.arguments import several
from indep.core.graph import Node, Nodes
from indep.errors import IndepError, UnknownNameError


def find_columns(wanted: Nodes, names: Sequence[Node], noun: str = "column") -> list[Node]:
    """The column for one name, or for each of several. All that are missing are named at once.

    A name matches exactly or, failing that, by its spelling, or in another letter case, or with
    other marks between its words.

    >>> find_columns([1, "Body mass"], ["1", "body_mass", "age"])
    ['1', 'body_mass']
    """
    asked = list(wanted) if isinstance(wanted, list) else several(wanted, names)
    found: dict[Node, Node] = {}
    missing = list(dict.fromkeys(asked))
    for form in (lambda name: name, str, _caseless, _wording):
        if not missing:
            break
        spelled: dict[Node, list[Node]] = {}
        for name in names:
            spelled.setdefault(form(name), []).append(name)
        for name in missing:
            match spelled.get(form(name), []):
                case [column]:
                    found[name] = column
                case [_, _, *_] as columns:
                    raise IndepError(
                        f"{name!r} could be the {noun} {' or '.join(map(repr, columns))}"
                    )
        missing = [name for name in missing if name not in found]
    if missing:
        raise _unknown(missing, names, set(found.values()), noun)
    return [found[name] for name in asked]


def find_column(name: Node, names: Sequence[Node], noun: str = "column") -> Node:
    return find_columns([name], names, noun)[0]


def _caseless(name: Node) -> str:
    return normalize("NFC", str(name).strip().casefold())


def _wording(name: Node) -> str:
    """R saves `body mass` as `body.mass`, and a database as `body_mass`."""
    return re.sub(r"(?<=\w)[\s._-]+(?=\w)", " ", _caseless(name))


def _unknown(
    missing: list[Node], names: Sequence[Node], taken: set[Node], noun: str
) -> UnknownNameError:
    """The columns that no other name has `taken` are suggested first."""
    names = sorted(names, key=taken.__contains__)
    shown, rest = words.first(missing, 8)
    errors = [UnknownNameError.among(name, names, noun) for name in shown]
    if len(missing) > 1:
        lines = [f"{len(missing):,} {noun}s are missing:", *map(str, errors)]
        errors[0].args = ("\n  ".join([*lines, words.more(rest)] if rest else lines),)
    return errors[0]
