"""BIF, the Bayesian Interchange Format, as JavaBayes, bnlearn, aGrUM and pgmpy write it."""

import re
from collections.abc import Iterable
from functools import partial
from itertools import chain, product
from math import prod
from operator import getitem
from typing import TYPE_CHECKING, Any, TypeAlias

from indep.core import words
from indep.core.progress import track
from indep.errors import IndepError, UnknownNameError
from indep.io.faults import Lines, fault, shown
from indep.io.models import properties
from indep.io.models.blocks import FLAT, QUOTED, family, names, without_comments
from indep.io.models.network import Network, States, Table, child_slowest, expect, floats, refusal

if TYPE_CHECKING:
    from indep.models import BayesNet

Rows: TypeAlias = dict[tuple[str, ...], list[float]]

_BLOCK = re.compile(
    rf"[\s;]*+(?:(?i:(network|variable|probability))\b({FLAT})"
    rf"\{{({FLAT}(?>(?:\{{{FLAT}\}}{FLAT})*))\}}|(.++)|\Z)"
)
_TYPE = re.compile(rf"(?i:type\s++discrete)\s*+\[\s*+(\d{{1,9}})\s*+\][\s=]*+\{{({FLAT})\}}")
# A property ends with its line where the semicolon was forgotten.
_PROPERTY = re.compile(
    rf'{QUOTED}|\{{{FLAT}\}}|\((?>(?:[^()"]++|{QUOTED})*)\)|'
    rf'\bproperty\b((?>(?:[^;\n"]++|{QUOTED})*));?'
)
_STATEMENT = re.compile(rf'(?>(?:[^;"]++|{QUOTED})+)')
# Quotes are a last resort: bnlearn keeps them as part of the name.
_NEEDS_QUOTES = re.compile(
    r'[\s,;|"{}\\]|/[/*]|\bproperty\b|\A(?:network|variable|probability|table|default|)\Z'
)


def parse(text: str) -> Network:
    if "//" in text or "/*" in text:
        text = without_comments(text, r"(?<!:)//.*+|/\*[\s\S]*?(?:\*/|\Z)")  # not http://
    network, lines = Network(), Lines(text)
    for block in track(_BLOCK.finditer(text), "blocks"):
        keyword, head, body, stray = block.groups()
        if stray:
            cause = f"expected a whole network, variable or probability block, found {shown(stray)}"
            raise fault(lines.at(block.start(4)), cause)
        if keyword and keyword[0] in "vV":
            _variable(network, head, body, lines.at(block.start(1)))
        elif keyword and keyword[0] in "pP":
            _probability(network, head, body, lines.at(block.start(1)))
    return network


def _without_properties(body: str) -> tuple[str, list[str]]:
    if "property" not in body:
        return body, []
    rest = _PROPERTY.sub(lambda match: match[0] if match[1] is None else "", body)
    return rest, _PROPERTY.findall(body)


def _variable(network: Network, head: str, body: str, line: int) -> None:
    if len(named := names(head, 1)) != 1:
        raise fault(line, f"expected the name of a variable, found {shown(head)}")
    body, said = _without_properties(body)
    if not (declared := _TYPE.search(body)):
        raise fault(line, f"{words.name(named[0])} needs its states: type discrete [2] {{a, b}};")
    states = names(declared[2], count := int(declared[1]))
    if len(states) != count:
        cause = f"is said to have {words.count(count, 'state')} but lists {len(states):,}"
        raise fault(line, f"{words.name(named[0])} {cause}")
    network.declare(named[0], line, states, properties.attributes(said))


def _probability(network: Network, head: str, body: str, line: int) -> None:
    if not (scope := family(head, network.states)):
        raise fault(line, f"expected ( child | parents ), found {shown(head)}")
    body, said = _without_properties(body)
    if said and any(text.split()[:1] == ["function"] for text in said):
        # Nothing in the file says whether the row of a cause already includes the leak.
        numbers = refusal("its rows are the parameters of a function such as noisy-MAX")
    else:
        numbers = partial(_numbers, body)
    network.tables.append(Table(scope, line, numbers))


def _numbers(body: str, states: list[States]) -> Any:
    """Rows are matched by their labels. A `table` or a `default` gives those that are left out."""
    if len(states) > 1 and (numbers := _plain_rows(body, states)):
        return numbers
    *parents, child = states
    rows: Rows = {}
    whole: dict[str, str] = {}
    for statement in _STATEMENT.findall(body) if '"' in body else body.split(";"):
        statement = statement.lstrip()
        if statement.startswith("("):
            labels, _, text = statement[1:].rpartition(")")
            key, row = tuple(names(labels, len(parents))), floats(text)
            if key in rows:
                raise IndepError(f"the row ({words.names(key)}) comes twice")
            if len(row) != len(child):
                cause = f"has {words.count(len(row), 'number')}, not {len(child):,}"
                raise IndepError(f"the row ({words.names(key, 8)}) {cause}")
            rows[key] = row
        elif statement:
            keyword = statement.split(maxsplit=1)[0].lower()
            if keyword not in ("table", "default") or keyword in whole:
                cause = f"expected a row, one table or one default, found {shown(statement)}"
                raise IndepError(cause)
            whole[keyword] = statement[len(keyword) :]
    if "table" in whole and not rows:
        return child_slowest(whole["table"])(states)
    return _filled(rows, whole, states)


def _plain_rows(body: str, states: list[States]) -> list[float] | None:
    """The usual block, which has every row and bare labels, read a column at a time for speed."""
    *parents, child = states
    cells = body.replace(",", " ").replace("(", " ").replace(")", " ) ").replace(";", " ;").split()
    count, stride = prod(map(len, parents)), len(parents) + len(child) + 2
    if len(cells) != count * stride or '"' in body:
        return None
    *columns, ends = (cells[k::stride] for k in range(stride))
    if ends.count(";") != count or columns[len(parents)].count(")") != count:
        return None
    labels, numbers = columns[: len(parents)], columns[len(parents) + 1 :]
    rows = dict(zip(zip(*labels), zip(*numbers)))  # noqa: B905
    try:
        return list(map(float, chain.from_iterable(map(rows.__getitem__, product(*parents)))))
    except (KeyError, ValueError):
        return None


def _filled(rows: Rows, whole: dict[str, str], states: list[States]) -> Any:
    import numpy as np

    *parents, child = states
    places = [{state: k for k, state in enumerate(parent)} for parent in parents]
    table = np.empty([len(each) for each in states])
    if "table" in whole:
        table.flat[:] = child_slowest(whole["table"])(states)
    elif "default" in whole:
        table[...] = expect(floats(whole["default"]), len(child))
    for key, row in rows.items():
        if len(key) != len(parents):
            raise IndepError(f"the row ({words.names(key, 8)}) needs one state for each parent")
        for label, place in zip(key, places, strict=True):
            if label not in place:
                raise UnknownNameError.among(label, place, "state")
        table[tuple(map(getitem, places, key))] = row
    if not whole and len(rows) * len(child) < table.size:
        key = next(key for key in product(*parents) if key not in rows)
        raise IndepError(f"the row ({words.names(key)}) is missing" if key else "it is empty")
    return table.ravel()


def compose(model: "BayesNet") -> str:
    """One labelled row for each state of the parents: the form that every tool reads alike."""
    lines = ["network unknown {", "}"]
    for node in model.graph.nodes:
        states = model.states[node]
        lines += [
            f"variable {_spelled([node], '()')} {{",
            f"  type discrete [ {len(states)} ] {{ {_spelled(states)} }};",
        ]
        said = properties.texts(model.graph, node)
        lines += [f"  property {text};" for text in said]
        lines.append("}")
    for node in track(model.graph.nodes, "tables", len(model.states)):
        factor = model.factors[node]
        *parents, _ = factor.states
        given = f" | {_spelled(parents, '()')}" if parents else ""
        lines.append(f"probability ( {_spelled([node], '()')}{given} ) {{")
        keys = product(*([_spelled([state]) for state in factor.states[p]] for p in parents))
        rows = factor.values.reshape(-1, factor.values.shape[-1]).tolist()
        for key, row in zip(keys, rows, strict=True):
            start = f"({', '.join(key)})" if parents else "table"
            lines.append(f"  {start} {', '.join(map(repr, row))};")
        lines.append("}")
    return "\n".join(lines) + "\n"


def _spelled(names: Iterable[object], special: str = "") -> str:
    def bare(text: str) -> bool:
        return text.isprintable() and not (_NEEDS_QUOTES.search(text) or set(special) & set(text))

    return ", ".join(text if bare(text) else words.quote(text) for text in map(str, names))
