"""Names with an index: `w[1,2]` is a copy in plates, and `X[t-1]` a variable at a time."""

import re
from collections.abc import Hashable, Iterable
from typing import NamedTuple

from indep.errors import IndepError

_ITEM = r" *(?:[0-9]{1,18}|t(?: *[-+−] *[0-9]{1,18})?) *"
INDEX = rf"\[{_ITEM}(?:,{_ITEM})*\]"  # as people type it
_INDEXED = re.compile(rf"(?s)(.+)({INDEX})")


class Indexed(NamedTuple):
    """A name taken apart. `time` counts from t, and is None for what is constant in time."""

    variable: Hashable
    copy: tuple[int, ...] = ()
    time: int | None = None

    @property
    def name(self) -> Hashable:
        items = list(map(str, self.copy))
        if self.time is not None:
            items.append(f"t{self.time:+}" if self.time else "t")
        return f"{self.variable}[{','.join(items)}]" if items else self.variable


def split(node: Hashable) -> Indexed:
    """
    >>> split("w[1,2]").copy, split("X[t - 1]").time, split("X").variable
    ((1, 2), -1, 'X')
    """
    match = _INDEXED.fullmatch(node) if isinstance(node, str) and node.endswith("]") else None
    if not match:
        return Indexed(node)
    items = match[2][1:-1].replace(" ", "").replace("−", "-").split(",")
    times = [int(item[1:] or 0) for item in items if item[0] == "t"]
    if len(times) > 1:
        return Indexed(node)
    return Indexed(match[1], tuple(int(i) for i in items if i[0] != "t"), *times)


def canonical(text: str) -> str:
    """The one spelling of a name with an index, such as `X[t-1]` for `X[t - 1]`."""
    return str(split(text).name)


def has_time(nodes: Iterable[Hashable]) -> bool:
    return any(type(n) is str and n[-1:] == "]" and split(n).time is not None for n in nodes)


def check_edge(u: Hashable, mark: str, v: Hashable) -> None:
    """Refuse an edge that no process in time can have."""
    cause, effect = (split(v), split(u)) if mark == "<-" else (split(u), split(v))
    if mark not in ("->", "<-") or cause.time is None or effect.time is None:
        return
    if cause.time > effect.time:
        raise IndepError(f"the arrow {cause.name} -> {effect.name} points back in time")


def check_template(
    nodes: Iterable[Hashable], edges: Iterable[tuple[Hashable, str, Hashable]]
) -> None:
    """Refuse a template in time that stands for no process."""
    for edge in edges:
        check_edge(*edge)


def plates(text: str) -> tuple[str, ...]:
    """The plates of `plate="D,N"`. Commas in mathematics, brackets or a range are a label's own.

    >>> plates("D, n = 1, ..., N"), plates("$i, j$, K")
    (('D', 'n = 1, ..., N'), ('$i, j$', 'K'))
    """
    dots = r"\s*(?:\.\.\.?|…|\\[lc]?dots)\s*"
    kept = rf"\$[^$]*\$|\([^()]*\)|\[[^\[\]]*\]|\{{[^{{}}]*\}}|(?:,\s*\d+\s*){{0,3}},{dots},"
    found = (part.strip() for part in re.findall(rf"(?:{kept}|[^,])+", text))
    return tuple(dict.fromkeys(filter(None, found)))
