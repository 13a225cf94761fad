"""lavaan's model syntax, as the model that `sem` and `cfa` fit."""

import re
from collections.abc import Iterator
from itertools import combinations
from math import comb
from typing import NamedTuple

from indep import limits
from indep.core.declarations import Declarations
from indep.core.progress import track
from indep.io.faults import fault, shown

_OPERATOR = re.compile(r"=\s*~|<~|~\s*\*\s*~|~\s*~|:=|==|[~|<>%]")
_NAME = re.compile(r"(?:[^\W\d]|\.)[\w.]*")
_ZERO = re.compile(r"[-+]?(?:0+\.?0*|\.0+)")
_IS_ABSENT = re.compile(rf"{_ZERO.pattern}|c\({_ZERO.pattern}(?:,{_ZERO.pattern})*\)").fullmatch
_NESTED = r'"[^"]*"|\((?:[^()]|\([^()]*\))*\)|(?<=\d)[eE]\+'  # in which + and * split nothing
_TERM = re.compile(rf"(?>(?:{_NESTED}|[^+])+)")
_FACTOR = re.compile(rf"(?>(?:{_NESTED}|[^*])+)")


class _Parameter(NamedTuple):
    """One term of a formula. It is `absent` if it is fixed at zero."""

    left: str
    operator: str
    right: str
    absent: bool
    label: str


def parse(text: str, free: bool = True) -> Declarations:
    """Unless `free`, factors and outcomes covary only where the text says, as in `lavaan()`."""
    parameters: list[_Parameter] = []
    zeros: dict[str, int] = {}
    for line, formula in track(_formulas(text), "formulas"):
        if not (match := _OPERATOR.search(formula)):
            raise fault(line, f"expected a formula such as y ~ x, found {shown(formula)}")
        left, right = formula[: match.start()].strip(), formula[match.end() :].strip()
        operator = "".join(match[0].split())
        if operator in ("<~", "%"):
            raise fault(line, f"lavaan's operator {operator} is not supported")
        if operator in ("=~", "~", "~~"):
            parameters += _parameters(left, operator, right, line)
        elif operator == "==" and (_ZERO.fullmatch(left) or _ZERO.fullmatch(right)):
            zeros[right if _ZERO.fullmatch(left) else left] = line
    for label, line in zeros.items():
        if not _NAME.fullmatch(label):
            continue
        if not any(each.label == label for each in parameters):
            raise fault(line, f"{label} == 0 may remove an edge; write 0* before that term")
    found = Declarations()
    for left, operator, right, absent, label in parameters:
        found.nodes.update(dict.fromkeys([left] if right == "1" else [left, right]))
        if not (absent or label in zeros or right == "1" or (operator, right) == ("~~", left)):
            edge = {"=~": (left, "->", right), "~": (right, "->", left)}.get(operator)
            found.edges.append(edge or (left, "<->", right))
            if label:
                found.edge_attributes[found.edges[-1]] = {"label": label}
    found.latent = list(dict.fromkeys(each.left for each in parameters if each.operator == "=~"))
    stated = {frozenset((p.left, p.right)) for p in parameters if p.operator == "~~"}
    for group in _covarying(parameters, free):
        limits.DECLARED_EDGES.check(len(found.edges) + comb(len(group), 2))
        pairs = (pair for pair in combinations(group, 2) if frozenset(pair) not in stated)
        found.edges += [(u, "<->", v) for u, v in pairs]
    return found


def _formulas(text: str) -> Iterator[tuple[int, str]]:
    """Each with its first line. A formula goes on over the lines that it leaves open."""
    start, formula = 0, list[str]()
    for line, content in enumerate(text.split("\n"), 1):
        for part in filter(None, map(str.strip, re.split("[#!]", content)[0].split(";"))):
            if re.match(r"(?i)(?:level|group|block|class)\s*:(?!=)[^~]*$", part):
                raise fault(line, f"{shown(part)} starts one of several models; give one of them")
            if formula and formula[-1][-1] not in "+*~=,(-/" and part[0] not in "+*~-/)":
                yield start, " ".join(formula)
                formula = []
            start = start if formula else line
            formula.append(part)
    if formula:
        yield start, " ".join(formula)


def _parameters(left: str, operator: str, right: str, line: int) -> Iterator[_Parameter]:
    names = [name.strip() for name in left.split("+")]
    terms = [_FACTOR.findall(term.strip()) for term in _TERM.findall(right) if term.strip()]
    if not terms or right.endswith(("+", "*")) or not all(terms):
        raise fault(line, f"expected a variable after {shown(f'{left} {operator} {right}'[-30:])}")
    limits.DECLARED_EDGES.check(len(names) * len(terms))
    for *modifiers, last in terms:
        modifiers = ["".join(each.split()) for each in modifiers]
        variable = last.rpartition("?")[2].strip()  # after a starting value
        # An interaction x:z is an effect of both.
        parts = [part.strip() for part in variable.split(":")] if operator == "~" else [variable]
        for name in [*names, *parts] if (operator, variable) != ("~", "1") else names:
            if not _NAME.fullmatch(name):
                raise fault(line, f"expected the name of a variable, found {shown(name)}")
        labels = (re.sub(r'^(?:label\()?"(.*)"\)?$', r"\1", each) for each in modifiers)
        label = next((each for each in labels if _NAME.fullmatch(each) and each != "NA"), "")
        absent = any(map(_IS_ABSENT, modifiers))
        yield from (_Parameter(u, operator, v, absent, label) for u in names for v in parts)


def _covarying(parameters: list[_Parameter], free: bool) -> list[list[str]]:
    """The groups within which lavaan frees every covariance that the text does not mention."""

    def side(operator: str, field: str) -> dict[str, None]:
        kept = (each for each in parameters if each.operator == operator and each.right != "1")
        return dict.fromkeys(getattr(each, field) for each in kept)

    factors, indicators = side("=~", "left"), side("=~", "right")
    outcomes, predictors = side("~", "left"), side("~", "right")
    modelled = {*factors, *indicators, *outcomes, *side("~~", "left"), *side("~~", "right")}
    modelled.update(each.left for each in parameters if each.right == "1")
    groups = [[name for name in predictors if name not in modelled]]
    if free:
        groups.append([name for name in factors if name not in indicators and name not in outcomes])
        groups.append(
            [name for name in outcomes if name not in indicators and name not in predictors]
        )
    return groups
