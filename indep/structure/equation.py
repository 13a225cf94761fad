"""A factorization written out, with a product over each plate and over time."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count, groupby
from typing import NamedTuple, TypeAlias

from indep.core import indices, latex
from indep.core.graph import Graph, Node
from indep.core.phrases import Name, Phrase, join, name
from indep.structure.templates.template import TIME

_OWN_INDEX = re.compile(r"\$? *([A-Za-z]) *(?:\$?\Z|=|∈|\\in\b| in )")  # N, or n = 1, ..., N
_SIGNS = {
    " | ": r" \mid ",
    " ∝ ": r" \propto ",
    "(1/Z)": r"\frac{1}{Z}",
    "δ(": r"\delta(",
    "{": r"\{",
    "}": r"\}",
}


class Symbol(NamedTuple):
    """A variable with its indices, such as `n` or `t-1`."""

    variable: Node
    indices: tuple[str, ...] = ()


class Scripted(NamedTuple):
    """A sign with something below it."""

    sign: str
    command: str
    below: Sequence["Token"]


Token: TypeAlias = str | Symbol | Scripted


class Equation:
    """The product of `factors` over `graph`, whose nodes have times if it is `timed`."""

    def __init__(self, graph: Graph, factors: Sequence[tuple[Node, ...]], timed: bool):
        self.graph, self.factors, self.timed = graph, factors, timed
        self.directed = graph.kind != "undirected"
        self.letters = {TIME: TIME} if timed else {}
        self.unclear: list[str] = []  # the plates whose labels don't show their letters
        for plate in dict.fromkeys(chain.from_iterable(graph.plates.values())):
            own = _OWN_INDEX.match(plate)
            wanted = own[1].lower() if own else re.sub("[^a-z]", "", plate.lower())[:1] or "i"
            letters = chain([wanted], "ijklmn", (f"i{k}" for k in count(1)))
            self.letters[plate] = next(c for c in letters if c not in self.letters.values())
            if not own or self.letters[plate] != wanted:
                self.unclear.append(plate)

    def _axes(self, nodes: Sequence[Node]) -> tuple[str, ...]:
        """The plates around any of these nodes, and then time."""
        if not self.letters:
            return ()
        plates = dict.fromkeys(p for node in nodes for p in self.graph.plates.get(node, ()))
        timed = self.timed and any(indices.split(node).time is not None for node in nodes)
        return (*plates, TIME) if timed else tuple(plates)

    def _symbol(self, node: Node, axes: tuple[str, ...]) -> list[Token]:
        """The node's copy at the indices of these axes, or all its copies along the others."""
        if not self.letters:
            return [Symbol(node)]
        part = indices.split(node) if self.timed else indices.Indexed(node)
        variable = node if part.time is None else part.timeless
        plates = self.graph.plates.get(node, ())
        shown = [self.letters[plate] if plate in axes else "*" for plate in plates]
        # A name such as x_n has its index already.
        subscript = re.sub("[{},]", "", str(variable).partition("_")[2])
        if plates and part.time is None and subscript == "".join(self.letters[p] for p in plates):
            return ["{", Symbol(variable), "}"] if "*" in shown else [Symbol(variable)]
        shown = shown if set(shown) - {"*"} else []
        if part.time is not None and TIME in axes:
            shown.append(indices.time_text(part.time))
        return [Symbol(variable, tuple(shown))]

    def _listed(self, nodes: Iterable[Node], axes: tuple[str, ...] = ()) -> list[Token]:
        symbols = dict.fromkeys(tuple(self._symbol(node, axes)) for node in nodes)
        return [token for symbol in symbols for token in (", ", *symbol)][1:]

    def _probability(
        self, of: Sequence[Node], given: Sequence[Node], axes: tuple[str, ...] = ()
    ) -> list[Token]:
        condition = [" | ", *self._listed(given, axes)] if given else []
        return ["P(", *self._listed(of, axes), *condition, ")"]

    def _factor(self, number: int, scope: tuple[Node, ...], axes: tuple[str, ...]) -> list[Token]:
        if not self.directed:
            return [Scripted("ψ", r"\psi", [str(number)]), "(", *self._listed(scope, axes), ")"]
        if scope[0] in self.graph.deterministic:
            inputs = self._listed(scope[1:], axes)
            return ["δ(", *self._symbol(scope[0], axes), " = f(", *inputs, "))"]
        return self._probability(scope[:1], scope[1:], axes)

    def _terms(self) -> Iterator[list[Token]]:
        graph = self.graph
        if not self.directed:
            yield ["(1/Z)"]
        if hidden := graph.ordered(graph.latent.difference(graph._constants)):
            yield [Scripted("Σ", r"\sum", self._listed(hidden))]
        over = [self._axes(scope[:1] if self.directed else scope) for scope in self.factors]
        order = {axes: (len(axes), k) for k, axes in enumerate(dict.fromkeys(over))}
        numbers = sorted(range(len(over)), key=lambda k: order[over[k]])
        for axes, group in groupby(numbers, over.__getitem__):
            if axes:
                yield [Scripted("∏", r"\prod", [",".join(self.letters[axis] for axis in axes)])]
            yield from (self._factor(k + 1, self.factors[k], axes) for k in group)

    def tokens(self) -> list[Token]:
        graph = self.graph
        product = [token for term in self._terms() for token in (" ", *term)][1:] or ["1"]
        sign = " ∝ " if graph.selected and self.directed else " = "
        return [*self._probability(graph.observed, list(graph._constants)), sign, *product]

    def phrase(self) -> Phrase:
        legend = (f"{self.letters[plate]} runs over " + name(plate) for plate in self.unclear)
        return _phrase(self.tokens()) + (", where " + join(", ", legend) if self.unclear else "")

    def latex(self) -> str:
        return _latex(self.tokens())


def _phrase(tokens: Iterable[Token]) -> Phrase:
    parts: list[str | Name | Phrase] = []
    for token in tokens:
        if isinstance(token, Symbol):
            parts += Name(token.variable), f"[{','.join(token.indices)}]" if token.indices else ""
        elif isinstance(token, Scripted):
            below = _phrase(token.below)
            parts += token.sign, below if token.sign == "ψ" else "[" + below + "]"
        else:
            parts.append(token)
    return Phrase(*parts)


def _latex(tokens: Iterable[Token]) -> str:
    parts = []
    for token in tokens:
        if isinstance(token, Symbol):
            base = latex.name(token.variable)
            base = f"{{{base}}}" if token.indices and "_" in base else base
            parts.append(f"{base}_{{{','.join(token.indices)}}}" if token.indices else base)
        elif isinstance(token, Scripted):
            parts.append(f"{token.command}_{{{_latex(token.below)}}}")
        else:
            parts.append(_SIGNS.get(token, token))
    return "".join(parts)
