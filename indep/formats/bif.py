"""BIF, the Bayesian Interchange Format, as JavaBayes, bnlearn, aGrUM and pgmpy write it."""

import re
from functools import partial
from itertools import product
from math import prod

from indep.core import words
from indep.errors import IndepError
from indep.formats.faults import Lines, fault, shown
from indep.formats.network import Network, States, Table, floats

_QUOTED = r'"(?:[^"\\]++|\\.)*+"'
_FLAT = rf'(?:[^{{}}"]++|{_QUOTED})*+'
_FLAGS = re.DOTALL | re.IGNORECASE
_COMMENT = re.compile(rf"({_QUOTED}?)|//[^\n]*+|/\*.*?(?:\*/|\Z)", _FLAGS)
_BLOCK = re.compile(
    rf"[\s;]*+(?:(network|variable|probability)\b({_FLAT})\{{({_FLAT}(?:\{{{_FLAT}\}}{_FLAT})*+)\}}"
    r"|(.)|\Z)",
    _FLAGS,
)
_TYPE = re.compile(
    rf"\s*+type\s++discrete\s*+\[\s*+(\d{{1,9}})\s*+\]\s*+=?\s*+\{{({_FLAT})\}}", _FLAGS
)
_PROPERTY = re.compile(
    rf'{_QUOTED}|(?<![^\s;])property\s(?![\s\d.]*[,)}}])((?:[^;\n"]++|{_QUOTED})*+);?', _FLAGS
)
_STATEMENT = re.compile(rf'(?:[^;"]++|{_QUOTED})++', _FLAGS)
_NAME = re.compile(rf'{_QUOTED}|[^\s,|"]++', _FLAGS)
_POSITION = re.compile(r'\s*"?position\s*=\s*\(\s*([-+.\deE]+)\s*,\s*([-+.\deE]+)\s*\)')


def parse(text: str) -> Network:
    if "//" in text or "/*" in text:
        text = _COMMENT.sub(lambda match: match[1] or " " + "\n" * match[0].count("\n"), text)
    network, lines = Network(), Lines(text)
    for block in _BLOCK.finditer(text):
        keyword, head, body, stray = block.groups()
        if stray:
            found = shown(text[block.start(4) :].partition("\n")[0])
            cause = f"expected a whole network, variable or probability block, found {found}"
            raise fault(lines.at(block.start(4)), cause)
        if keyword and keyword[0] in "vV":
            _variable(network, head, body, lines.at(block.start(1)))
        elif keyword and keyword[0] in "pP":
            _probability(network, head, body, lines.at(block.start(1)))
    return network


def position(properties: list[str]) -> str | None:
    """JavaBayes's `position = (x, y)`, which XMLBIF has too."""
    found = next(filter(None, map(_POSITION.match, properties)), None)
    return f"{found[1]},{found[2]}" if found else None


def _without_properties(body: str) -> tuple[str, list[str]]:
    if "property" not in body:
        return body, []
    properties = [text for text in _PROPERTY.findall(body) if text]
    return _PROPERTY.sub(lambda match: match[0] if match[1] is None else "", body), properties


def _names(text: str, count: int | None = None) -> list[str]:
    """Names between commas or spaces. Where there are commas, a bare name may hold spaces."""
    if '"' in text:
        return [words.unquote(name) if name[0] == '"' else name for name in _NAME.findall(text)]
    names = text.replace(",", " ").split()
    if count is not None and len(names) > count == text.count(",") + 1:
        return [name.strip() for name in text.split(",")]
    return names


def _variable(network: Network, head: str, body: str, line: int) -> None:
    names = _names(head, 1)
    if len(names) != 1:
        raise fault(line, "a variable needs one name")
    body, properties = _without_properties(body)
    declared = _TYPE.search(body)
    if not declared:
        raise fault(line, f"{words.name(names[0])} needs its states: type discrete [2] {{a, b}};")
    states = _names(declared[2], count := int(declared[1]))
    if len(states) != count:
        cause = f"is said to have {words.count(count, 'state')} but lists {len(states)}"
        raise fault(line, f"{words.name(names[0])} {cause}")
    network.declare(names[0], line, states, pos=position(properties))


def _probability(network: Network, head: str, body: str, line: int) -> None:
    head = head.strip()
    inside = head[1:-1]
    names = _names(inside if '"' in inside else inside.replace("|", ","))
    if not names or head[0] + head[-1] != "()":
        raise fault(line, f"expected ( child | parents ), found {shown(head)}")
    body, properties = _without_properties(body)
    numbers = partial(_numbers, body)
    network.tables.append(Table([*names[1:], names[0]], line, numbers))


def _numbers(body: str, states: list[States]) -> list[float]:
    """The rows in the order of the parents' states, wherever each stands in the block."""
    *parents, child = states
    rows: dict[tuple[str, ...], list[float]] = {}
    table, default = [], None
    for statement in _STATEMENT.findall(body) if '"' in body else body.split(";"):
        if not (statement := statement.strip()):
            continue
        if statement[0] == "(":
            labels, _, numbers = statement[1:].rpartition(")")
            rows[tuple(_names(labels, len(parents)))] = floats(numbers)
        elif statement.startswith("table"):
            table = floats(statement[5:])
        elif statement.startswith("default"):
            default = floats(statement[7:])
        else:
            raise IndepError(f"expected a row, table or default, found {shown(statement)}")
    size = prod(map(len, parents))
    return [
        x
        for k, key in enumerate(product(*parents))
        for x in rows.get(key) or table[k::size] or default
    ]
