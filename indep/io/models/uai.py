"""The format of the UAI inference competitions. Variables and states are numbered from 0.

Names and labels have no place in it, so ours follow the last table as comments, which solvers never
reach.
"""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Mapping
from itertools import accumulate
from math import prod
from typing import TYPE_CHECKING, Any

from indep import limits
from indep.core.progress import track
from indep.core.words import quote
from indep.io.faults import Lines, fault, shown
from indep.io.models import properties
from indep.io.models.blocks import names
from indep.io.models.network import AGRUM_ORDER, Network, Table, as_listed, refusal

if TYPE_CHECKING:
    from indep.models import BayesNet, MarkovNet

ROUNDING = 0.005  # in the sum of a row

_NAMES = re.compile(r"#\s++name\sand\sstates\sof\s(\d{1,9}):(.*)")
_PROPERTY = re.compile(r"(?m)^# property of (\d{1,9}):(.*)")
_AGRUM_SCOPE = re.compile(r"\d   # ")
_AGRUM_MARKOV = re.compile(r"(?m)^\d++ # nbr Factors")
# One blank line, after the scopes, and each table on one line below its size.
_PGMPY_LAYOUT = re.compile(r"BAYES\n(?>(?:[\d ]++\n)+)(?>(?:\n\d++\n[^\n#]++)+)\n?").fullmatch
_PGMPY_ORDER = refusal(
    "the child seems to change slowest, as pgmpy writes it, and not fastest, as UAI says "
    "(save the network as BIF there)"
)


class _Words:
    """The words of the file in turn. Line ends mean nothing, but errors name them."""

    def __init__(self, text: str):
        lines = [line.partition("#")[0].split() for line in text.split("\n")]
        self.words = [word for line in lines for word in line]
        self.ends = list(accumulate(map(len, lines)))
        self.taken = 0

    @property
    def line(self) -> int:
        """The line of the last word taken."""
        return bisect_right(self.ends, self.taken - 1) + 1

    def take(self, count: int, wanted: str) -> list[str]:
        start, self.taken = self.taken, min(self.taken + count, len(self.words))
        if self.taken - start < count:
            raise fault(self.line, f"expected {wanted}, found the end of the file")
        return self.words[start : self.taken]

    def integer(self, wanted: str) -> int:
        [word] = self.take(1, wanted)
        if not word.isdecimal() or len(word) > 18:
            raise fault(self.line, f"expected {wanted}, found {shown(word)}")
        return int(word)


def parse(text: str) -> Network:
    words = _Words(text)
    [kind] = words.take(1, "BAYES or MARKOV")
    if kind.upper() not in ("BAYES", "MARKOV"):
        raise fault(words.line, f"expected BAYES or MARKOV, found {shown(kind)}")
    network = Network(directed=kind.upper() == "BAYES")
    sizes = [words.integer("a number of states") for _ in range(words.integer("a count"))]
    limits.UAI_STATES.check(sum(sizes) - len(words.words))
    named, said = _names(text, sizes), defaultdict(list)
    for number, content in _PROPERTY.findall(text):
        said[int(number)].append(content)
    for k, size in enumerate(sizes):
        node, *states = named.get(k) or [str(k), *map(str, range(size))]
        network.declare(node, words.line, states, properties.attributes(said[k]))
    nodes = list(network.states)
    scopes = [_scope(words, len(nodes), network.directed) for _ in range(words.integer("a count"))]
    commented = network.directed and len(_AGRUM_SCOPE.findall(text)) == len(scopes)
    by_agrum = commented or bool(_AGRUM_MARKOV.search(text))
    tables = []
    for scope in track(scopes, "tables", len(scopes)):
        count, line = words.integer("the size of a table"), words.line
        if len(scope) > limits.TABLE_VARIABLES.most or count != prod(sizes[k] for k in scope):
            raise fault(line, f"{count:,} numbers don't fit the variables {shown(str(scope))}")
        tables.append(([sizes[k] for k in scope], words.take(count, f"{count:,} numbers")))
        numbers = as_listed(" ".join(tables[-1][1]))
        unsure = by_agrum and len(scope) > 1 + network.directed  # a child's place is right
        network.tables.append(
            Table([nodes[k] for k in scope], line, AGRUM_ORDER if unsure else numbers)
        )
    if words.taken < len(words.words):
        [word] = words.take(1, "")
        raise fault(words.line, f"expected nothing after the last table, found {shown(word)}")
    if network.directed and not by_agrum:
        for k in _in_pgmpy_order(tables, bool(_PGMPY_LAYOUT(text))):
            network.tables[k] = network.tables[k]._replace(numbers=_PGMPY_ORDER)
    return network


def _in_pgmpy_order(tables: list[tuple[list[int], list[str]]], laid_out: bool) -> list[int]:
    """The tables that would be misread, if the file shows that their axes are in reverse order.

    It does if all rows sum to 1 that way and some do not the right way. Where they do both ways,
    only pgmpy's layout of the lines tells.
    """
    misread = []
    for k, (shape, cells) in enumerate(tables):
        try:
            numbers = list(map(float, cells))
        except ValueError:
            return []
        states, cases = shape[-1], prod(shape[:-1])
        if any(not abs(sum(numbers[case::cases]) - 1) <= ROUNDING for case in range(cases)):
            return []
        rows = (numbers[start : start + states] for start in range(0, len(numbers), states or 1))
        laid_out |= any(abs(sum(row) - 1) > ROUNDING for row in rows)
        places, stride = [0], 1
        for size in shape:
            places, stride = [p + stride * i for p in places for i in range(size)], stride * size
        if numbers != [numbers[place] for place in places]:
            misread.append(k)
    return misread if laid_out else []


def _scope(words: _Words, variables: int, directed: bool) -> list[int]:
    scope = [words.integer("a variable") for _ in range(words.integer("the size of a scope"))]
    if scope and max(scope) >= variables:
        raise fault(words.line, f"there is no variable {max(scope)}; they are numbered from 0")
    if directed and not scope:
        raise fault(words.line, "in a BAYES file each table needs a variable")
    return scope


def _names(text: str, sizes: list[int]) -> dict[int, list[str]]:
    found, lines = {}, Lines(text)
    for match in _NAMES.finditer(text):
        k = int(match[1])
        found[k] = names(match[2])
        if k >= len(sizes) or len(found[k]) != sizes[k] + 1:
            raise fault(lines.at(match.start()), f"these names don't fit variable {k}")
    return found


def compose(model: "BayesNet | MarkovNet") -> str:
    directed = isinstance(model.factors, Mapping)
    factors = list(model.factors.values() if isinstance(model.factors, Mapping) else model.factors)
    number = {node: k for k, node in enumerate(model.graph.nodes)}
    lines: list[list[Any]] = [
        ["BAYES" if directed else "MARKOV"],
        [len(number)],
        [len(model.states[node]) for node in number],
        [len(factors)],
    ]
    lines += [[len(factor.states), *map(number.get, factor.states)] for factor in factors]
    for factor in track(factors, "tables", len(factors)):
        lines += [[], [factor.values.size], factor.values.ravel().tolist()]
    for node, k in number.items():
        texts = [str(node), *map(str, model.states[node])]
        if texts != [str(k), *map(str, range(len(texts) - 1))]:
            lines.append([f"# name and states of {k}:", *map(quote, texts)])
        said = properties.texts(model.graph, node)
        lines += [[f"# property of {k}:", text] for text in said]
    return "".join(" ".join(map(str, line)) + "\n" for line in lines)
