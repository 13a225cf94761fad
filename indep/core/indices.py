"""Names with an index: `w[1,2]` is a copy in plates, and `X[t-1]` a variable at a time.

A claim can also name many copies at once: `w[1,*]` along a plate, and `X[<t]` or `X[>=t]` in time.
"""

import re
from collections.abc import Collection, Hashable, Iterable, Mapping
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple, TypeAlias

from indep.errors import IndepError

_Edge: TypeAlias = tuple[Hashable, str, Hashable]

_ITEM = r" *(?:[0-9]{1,18}|\*|(?:(?:[<>]=?|[≤≥]) *)?t(?: *[-+−] *[0-9]{1,18})?) *"
INDEX = rf"\[{_ITEM}(?:,{_ITEM})*\]"  # as people type it
_INDEX = re.compile(INDEX)
_SPELLING = str.maketrans({" ": "", "−": "-", "≤": "<=", "≥": ">="})


class Indexed(NamedTuple):
    """A name taken apart. An index of `copy` is None where it is written `*`.

    `time` counts from t, and is None for what is constant in time. With a `relation` such as `<`,
    the name stands for all the times on that side.
    """

    variable: Hashable
    copy: tuple[int | None, ...] = ()
    time: int | None = None
    relation: str = ""

    @property
    def name(self) -> Hashable:
        items = ["*" if index is None else str(index) for index in self.copy]
        if self.time is not None:
            items.append(self.relation + time_text(self.time))
        return f"{self.variable}[{','.join(items)}]" if items else self.variable

    @property
    def timeless(self) -> Hashable:
        """The name without its time: `X` for `X[t-1]`."""
        return Indexed(self.variable, self.copy).name


def time_text(time: int) -> str:
    return f"t{time:+}" if time else "t"


def split(node: Hashable) -> Indexed:
    """
    >>> split("w[1,*]").copy, split("X[t - 1]").time, split("X[<t]").relation, split("X").variable
    ((1, None), -1, '<', 'X')
    """
    if not isinstance(node, str) or node[-1:] != "]":
        return Indexed(node)
    start = node.rfind("[")
    if start < 1 or not _INDEX.fullmatch(node, start):
        return Indexed(node)
    items = node[start + 1 : -1].translate(_SPELLING).split(",")
    copy = tuple(None if item == "*" else int(item) for item in items if "t" not in item)
    if len(copy) == len(items):
        return Indexed(node[:start], copy)
    if len(copy) < len(items) - 1:
        return Indexed(node)
    relation, _, time = next(item for item in items if "t" in item).partition("t")
    return Indexed(node[:start], copy, int(time or 0), relation)


def canonical(text: str) -> str:
    """The one spelling of a name with an index, such as `X[t-1]` for `X[t - 1]`."""
    return str(split(text).name)


def has_time(nodes: Iterable[Hashable]) -> bool:
    """Whether these are the nodes of a template. Those of its unrollings are not of type `str`."""
    return any(type(n) is str and n[-1:] == "]" and split(n).time is not None for n in nodes)


def check_edge(u: Hashable, mark: str, v: Hashable) -> None:
    """Refuse an edge that no process in time can have."""
    cause, effect = (split(v), split(u)) if mark == "<-" else (split(u), split(v))
    if mark not in ("->", "<-") or cause.time is None or effect.time is None:
        return
    if cause.time > effect.time:
        raise IndepError(f"the arrow {cause.name} -> {effect.name} points back in time")


def check_template(
    nodes: Iterable[Hashable],
    edges: Collection[_Edge],
    plates: Mapping[Hashable, tuple[str, ...]] | None = None,
    *,
    feedback: bool = False,
) -> None:
    """Refuse plates or times that stand for no graph. `feedback` allows a cycle at one time."""
    parts = {node: split(node) for node in nodes}
    around: dict[Hashable, tuple[str, ...]] = {}
    for node, said in (plates or {}).items():
        variable = parts[node].timeless
        if around.setdefault(variable, said) != said:
            raise IndepError(f"{variable} is in different plates at different times")
    for node, part in parts.items():
        if part.relation or None in part.copy:
            raise IndepError(f"{node} names many nodes at once, so it can only be in a claim")
        if part.copy and part.variable in around:
            raise IndepError(
                f"{node} is one copy of {part.variable}, which is in a plate; an edge joins all "
                f"the copies, so write {Indexed(part.variable, (), part.time).name}, or unroll"
            )
    if has_time(parts):
        _check_times(parts, edges, feedback)


def _check_times(parts: dict[Hashable, Indexed], edges: Collection[_Edge], feedback: bool) -> None:
    timed = {part.timeless for part in parts.values() if part.time is not None}
    parents: dict[Hashable, list[Hashable]] = {}  # of each variable, at its own time
    for u, mark, v in edges:
        check_edge(u, mark, v)
        a, b = parts[u], parts[v]
        if bare := [node for node in (u, v) if node in timed]:
            raise IndepError(f"{bare[0]} changes in time, so in an edge it needs one: {bare[0]}[t]")
        if mark != "->" and a == b:
            raise IndepError(f"{u} has an edge to itself (a self-loop)")
        if mark == "->" and (a.time == b.time or None in (a.time, b.time)):
            parents.setdefault(b.timeless, []).append(a.timeless)
    # A constant that depends on a series depends on all of its times, the later ones too.
    depends = [(p, c) for c, of in parents.items() if c not in timed for p in of if p in timed]
    children: dict[Hashable, list[Hashable]] = {}
    for child, of in parents.items() if depends else ():
        for parent in of:
            children.setdefault(parent, []).append(child)
    for series, constant in depends:
        for child in children.pop(constant, ()):
            if child in timed:
                raise IndepError(
                    f"the arrow {constant} -> {child}[t] points back in time: {constant} has no "
                    f"time, so it depends on {series} at every time, the later ones too"
                )
            depends.append((series, child))
    try:
        if not feedback:
            TopologicalSorter(parents).prepare()
    except CycleError as error:
        cycle = " -> ".join(f"{variable}[t]" for variable in error.args[1][:30])
        raise IndepError(f"each edge holds at every time, which makes a cycle: {cycle}") from None


def plates(text: str) -> tuple[str, ...]:
    """The plates of `plate="D,N"`. Commas in mathematics, brackets or a range are a label's own.

    >>> plates("D, n = 1, ..., N"), plates("$i, j$, K")
    (('D', 'n = 1, ..., N'), ('$i, j$', 'K'))
    """
    dots = r"\s*(?:\.\.\.?|…|\\[lc]?dots)\s*"
    kept = rf"\$[^$]*\$|\([^()]*\)|\[[^\[\]]*\]|\{{[^{{}}]*\}}|(?:,\s*\d+\s*){{0,3}},{dots},"
    found = (part.strip() for part in re.findall(rf"(?:{kept}|[^,])+", text))
    return tuple(dict.fromkeys(filter(None, found)))
