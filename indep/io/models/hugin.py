"""Hugin's NET language, which SamIam, GeNIe, aGrUM, bnlearn and pgmpy write too."""

import re
from itertools import pairwise

from indep.core import words
from indep.core.progress import track
from indep.io.conventions import upward
from indep.io.faults import Lines, fault, shown
from indep.io.models.blocks import FLAT, QUOTED, family, names, without_comments
from indep.io.models.network import Network, Numbers, Table, as_listed, refusal

_VALUE = rf'(?>(?:[^;{{}}"]++|{QUOTED})*)'
_STATEMENT = re.compile(
    r"\s*+(?P<start>)(?:"
    r"(?P<kind>(?:(?:discrete|continuous)\s++)?(?:node|decision|utility|function))"
    rf"\s++(?P<name>[^\s{{}}]++)\s*+\{{(?P<fields>{FLAT})\}}"
    rf"|potential\s*+(?P<family>\({FLAT})\{{(?P<table>{FLAT})\}}"
    rf"|net\s*+\{{{FLAT}\}}|;|\Z"
    rf"|(?P<open>class\s++\w++\s*+\{{)|(?P<close>\}})|\w++\s*+={_VALUE};"  # a class and its fields
    r"|(?P<stray>.++))",
    re.IGNORECASE,
)
_FIELD = re.compile(rf"(\w++)\s*+(?:=({_VALUE}))?|{QUOTED}")


def parse(text: str) -> Network:
    text = without_comments(text, "%.*+")
    network, lines = Network(), Lines(text)
    braces = ""
    for match in track(_STATEMENT.finditer(text), "blocks"):
        line = lines.at(match.start("start"))
        if match["kind"]:
            _node(network, match["name"], _fields(match["fields"]), line)
            if kinds := [k for k in match["kind"].lower().split() if k not in ("discrete", "node")]:
                network.special[match["name"]] = kinds[-1]
        elif match["family"]:
            if not (scope := family(match["family"])):
                raise fault(line, f"expected ( child | parents ), found {shown(match['family'])}")
            network.tables.append(Table(scope, line, _numbers(_fields(match["table"]))))
        elif match["open"] or match["close"]:
            braces += "{" if match["open"] else "}"
        if (match["stray"] or "").startswith("instance") or braces.count("{") > 1:
            raise fault(line, "a network of several classes is not supported; save it unfolded")
        if match["stray"] or braces not in ("", "{", "{}"):
            raise fault(line, f"expected a whole node or potential, found {shown(match[0])}")
    if braces == "{":
        raise fault(line, "the class is never closed")
    return network


def _fields(body: str) -> dict[str, str]:
    return {key.lower(): value.strip() for key, value in _FIELD.findall(body)}


def _items(value: str) -> list[str]:
    """The items of a list such as `("yes" "no")`."""
    return names(value.removeprefix("(").removesuffix(")"))


def _node(network: Network, node: str, fields: dict[str, str], line: int) -> None:
    states, values = _items(fields.get("states", "")), _items(fields.get("state_values", ""))
    if not any(states):  # only a labelled node has to name its states
        states = {
            "number": values,
            "interval": [f"{low} - {high}" for low, high in pairwise(values)],
            "boolean": ["false", "true"],
        }.get(fields.get("subtype", "")) or [str(k) for k in range(len(states))]
    label = fields.get("label", "")
    said = {
        "label": words.unquote(label) if label.startswith('"') else label,
        "pos": upward(_items(fields.get("position", ""))),
    }
    network.declare(node, line, states, {key: text for key, text in said.items() if text})


def _numbers(fields: dict[str, str]) -> Numbers:
    if fields.get("model_data", "").strip("(), \t\n"):
        return refusal("it is given by expressions (model_data)")
    return as_listed(fields.get("data", "").replace("(", " ").replace(")", " "))
