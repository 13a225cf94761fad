"""Arguments that many functions take: one node or several, names in text, counts and seeds."""

from collections.abc import Collection, Hashable, Iterable
from numbers import Integral
from typing import Any

from indep.core import words
from indep.errors import IndepError, UnknownNameError
from indep.kernel import is_one


def several(nodes: Any, known: Collection[Hashable] = ()) -> tuple[Hashable, ...]:
    """One name or several, without repeats. A tuple that is among `known` is one name.

    >>> several("rain"), several({"x10", "x2"}), several(None), several((0, 1), [(0, 1)])
    (('rain',), ('x2', 'x10'), (), ((0, 1),))
    """
    if nodes is None:
        return ()
    try:
        nodes = (nodes,) if is_one(nodes, known) else nodes
        return tuple(dict.fromkeys(words.in_order(nodes)))
    except TypeError as error:
        raise IndepError(f"a name must be hashable: {error}") from None


def resolve(
    wanted: Iterable[Hashable], known: Collection[Hashable], noun: str = "node"
) -> list[Hashable]:
    """The members of `known` that these names stand for: themselves, or what prints the same."""
    spelled: dict[str, list[Hashable]] = {}
    found = []
    for name in wanted:
        if name in known:
            found.append(name)
            continue
        if not spelled:
            for member in known:
                spelled.setdefault(words.composed(str(member)), []).append(member)
        matches = spelled.get(words.composed(name), []) if isinstance(name, str) else []
        if not matches:
            raise UnknownNameError.among(name, known, noun)
        if len(matches) > 1:
            raise IndepError(f"{name!r} could be the {noun} {' or '.join(map(repr, matches))}")
        found += matches
    return found


def whole_number(value: object, what: str, least: int = 0) -> int:
    """`value` as an `int`, such as a number of rows."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise IndepError(f"{what} must be a whole number of at least {least}, not {value!r}")
    return int(value)


def as_seed(seed: object) -> int:
    """A seed that every generator takes, and that a result can show. None draws a new one."""
    if seed is None:
        from secrets import randbits

        return randbits(32)
    if not isinstance(seed, Integral):
        raise IndepError(f"the seed must be a whole number, not {seed!r}")
    return abs(int(seed))
