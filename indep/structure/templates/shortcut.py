"""Questions that differ only in their single copies, put to one window without being read anew."""

from collections.abc import Callable, Hashable, Mapping
from typing import TypeAlias

from indep.core.graph import Node, Nodes
from indep.kernel import Wiring
from indep.structure.templates.copies import Place
from indep.structure.templates.evidence import Evidence
from indep.structure.templates.terms import GIVEN
from indep.structure.templates.window import Window

Search: TypeAlias = Callable[[Nodes, Nodes, Nodes], bool | None]  # None if it takes a longer window


class Shortcut:
    """`window`, with names for the single copies at `places`, and what `evidence` says of the rest.

    A node without such a name goes by a tuple that no copy is called. With deterministic
    nodes the window must have no future, as single copies could change what is known there.
    """

    def __init__(self, window: Window, places: Mapping[Node, Place], evidence: Evidence):
        self.window = window
        names: list[Hashable] = [(Shortcut, node) for node in range(window.size)]
        for name, place in places.items():
            names[window.number[place]] = name
        number = {name: node for node, name in enumerate(names)}
        self.wiring = Wiring(tuple(names), number, window.ends)
        self.search: Search = self.wiring.separated
        if not window.exact:
            self.loose = Wiring(tuple(names), number, window.loose_ends)
            self.search = self._between_bounds
        self.others: list[list[Hashable]] = [[], [], []]
        self.functions: list[tuple[Hashable, list[Hashable]]] = []  # in order, with their parents
        copies, past = window.copies, window.times.start - 1
        for time in (None, *window.with_sides):
            for k in copies.constants if time is None else copies.series:
                name, part = names[window.number[k, time]], evidence.part(k, time)
                if k in copies.always_known:
                    continue
                if time == past and evidence.known(k, evidence.named.start - 1):
                    part = GIVEN
                if part is not None:
                    self.others[part].append(name)
                if k in copies.functions and time != past:
                    parents = [
                        (p, max(time - lag, past) if time is not None and copies.timed[p] else None)
                        for p, lag in copies.parents[k]
                        if p not in copies.always_known
                    ]
                    self.functions.append((name, [names[window.number[p]] for p in parents]))
        self.feedback = bool(copies.template.graph._declared)

    def separated(self, parts: list[list[Node]]) -> bool | None:
        """The answer with these single copies in x, y and `given`. None if it takes more."""
        single = {*parts[0], *parts[1], *parts[2]}
        if len(single) < sum(map(len, parts)):
            return None
        x, y, given = [
            part + [name for name in others if name not in single] if others else part
            for part, others in zip(parts, self.others, strict=True)
        ]
        if self.functions:
            known = self._determined(set(given))
            x, y = [n for n in x if n not in known], [n for n in y if n not in known]
            given = list(known)
        return self.search(x, y, given)

    def _between_bounds(self, x: Nodes, y: Nodes, given: Nodes) -> bool | None:
        """A search that finds a trail ends early, so the one that could prove none goes first."""
        if self.loose.separated(x, y, given):
            return True
        return None if self.wiring.separated(x, y, given) else False

    def _determined(self, known: set[Hashable]) -> set[Hashable]:
        while True:
            size = len(known)
            for name, parents in self.functions:
                if known.issuperset(parents):
                    known.add(name)
            if not self.feedback or len(known) == size:
                return known
