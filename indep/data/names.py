"""Which column a name stands for."""

import re
from collections.abc import Iterable, Sequence
from unicodedata import normalize

from indep.core.graph import Node, Nodes
from indep.errors import IndepError, UnknownNameError

_MAX_REPORTED = 8


def find_columns(wanted: Nodes, names: Sequence[Node], noun: str = "column") -> list[Node]:
    """The column for one name, or for each of several. All that are missing are named at once.

    A name matches exactly or, failing that, by its spelling, or in another letter case, or with
    other marks between its words.

    >>> find_columns([1, "Body mass"], ["1", "body_mass", "age"])
    ['1', 'body_mass']
    """
    asked = _listed(wanted, names)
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
        taken = set(found.values())
        raise _unknown(missing, [name for name in names if name not in taken], noun, bool(taken))
    return [found[name] for name in asked]


def find_column(name: Node, names: Sequence[Node], noun: str = "column") -> Node:
    return find_columns([name], names, noun)[0]


def _listed(wanted: Nodes, names: Sequence[Node]) -> list[Node]:
    if isinstance(wanted, str) or not isinstance(wanted, Iterable):
        return [] if wanted is None else [wanted]
    return [wanted] if type(wanted) is tuple and wanted in names else list(wanted)


def _caseless(name: Node) -> str:
    return normalize("NFC", str(name).strip().casefold())


def _wording(name: Node) -> str:
    """R saves `body mass` as `body.mass`, and a database as `body_mass`."""
    return re.sub(r"(?<=\w)[\s._-]+(?=\w)", " ", _caseless(name))


def _unknown(missing: list[Node], spare: list[Node], noun: str, other: bool) -> UnknownNameError:
    """Near matches come from the `spare` columns: those that no `other` name has taken."""
    lines = [str(UnknownNameError.among(name, spare, noun)) for name in missing[:_MAX_REPORTED]]
    if other:
        lines = [re.sub(f"(; the|; there are no) ({noun}s)", r"\1 other \2", s) for s in lines]
    if len(missing) > 1:
        more = ["…"] * (len(missing) > len(lines))
        lines = [f"{len(missing):,} {noun}s are missing:", *lines, *more]
    return UnknownNameError("\n  ".join(lines))
