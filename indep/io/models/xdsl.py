"""GeNIe's XDSL, with deterministic and noisy-MAX nodes expanded to tables."""

from functools import partial
from itertools import islice
from math import prod
from typing import Any

from indep.errors import IndepError, UnknownNameError
from indep.io.faults import fault
from indep.io.markup import Element
from indep.io.models.network import (
    AGRUM_ORDER,
    Network,
    Numbers,
    States,
    Table,
    as_listed,
    expect,
    floats,
)


def parse(root: Element) -> Network:
    if dynamic := root.all("dynamic"):
        raise fault(dynamic[0].line, "a dynamic network is not supported; unroll it in GeNIe")
    network = Network()
    drawn = {node.get("id"): node for node in root.all("extensions/genie//node")}
    by_agrum = any(genie.get("app", "").startswith("aGrUM") for genie in root.iter("genie"))
    for element in root.one("nodes").all("*"):
        node = element.need("id")
        states = [state.need("id") for state in element.all("state")]
        role = {"deterministic": ""} if element.tag == "deterministic" else {}
        network.declare(node, element.line, states, _drawing(drawn.get(node)) | role)
        parents = element.findtext("parents", "").split()
        if element.tag not in ("cpt", "deterministic", "noisymax"):
            network.special[node] = element.tag
        numbers = AGRUM_ORDER if by_agrum and len(parents) > 1 else _numbers(element)
        network.tables.append(Table([*parents, node], element.line, numbers))
    return network


def _drawing(node: Element | None) -> dict[str, str]:
    if node is None:
        return {}
    found = {"label": label} if (label := node.findtext("name", "").strip()) else {}
    try:
        left, top, right, bottom = floats(node.findtext("position", ""))
    except ValueError:
        return found
    return {**found, "pos": f"{(left + right) / 2:g},{(top + bottom) / 2:g}"}


def _numbers(element: Element) -> Numbers:
    if element.tag == "deterministic":
        return partial(_deterministic, element.findtext("resultingstates", "").split())
    if element.tag == "noisymax":
        strengths = element.findtext("strengths", "")
        return partial(_noisy_max, strengths, element.findtext("parameters", ""))
    return as_listed(element.findtext("probabilities", ""))


def _deterministic(results: list[str], states: list[States]) -> Any:
    import numpy as np

    *parents, child = states
    column = {state: k for k, state in enumerate(child)}
    for result in expect(results, prod(map(len, parents)), "resulting state"):
        if result not in column:
            raise UnknownNameError.among(result, child, "state")
    return np.equal.outer([column[result] for result in results], range(len(child))).ravel()


def _noisy_max(strengths: str, parameters: str, states: list[States]) -> Any:
    """Each parent, and the leak, draws a state of the child, and the first in the list wins.

    So the chance of a state or a later one is the product of those chances over all the causes.
    A parent's rows come in the order in which `strengths` lists its states; the leak's is last.
    """
    import numpy as np

    from indep.io.models.tables import check_row

    *parents, child = states
    causes = sum(map(len, parents))
    rows = np.reshape(expect(floats(parameters), (causes + 1) * len(child)), (-1, len(child)))
    for row in rows:
        check_row(row)
    tails = iter((rows / rows.sum(axis=1, keepdims=True))[:, ::-1].cumsum(axis=1)[:, ::-1])
    listed = iter(expect(floats(strengths), causes, "strength"))
    joint = np.ones((1, len(child)))
    for parent in parents:
        order = list(islice(listed, len(parent)))
        if sorted(order) != list(range(len(parent))):
            raise IndepError("its strengths don't list each state of a parent once")
        own = np.array(list(islice(tails, len(parent))))[np.argsort(order)]
        joint = (joint[:, None] * own).reshape(-1, len(child))
    return (0.0 - np.diff(joint * next(tails), append=0)).ravel()
