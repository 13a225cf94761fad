"""From a graph or a model to a file. What the format can't hold is refused, not lost."""

import os
from collections import Counter
from collections.abc import Hashable, Iterable
from math import prod
from typing import TYPE_CHECKING, Any

from indep import limits
from indep.core import words
from indep.core.distribution import Model
from indep.core.graph import Graph
from indep.errors import IndepError
from indep.io import files
from indep.io.faults import naming
from indep.io.formats import WRITTEN, extension

if TYPE_CHECKING:
    from indep.models import Factor


def write(thing: Any, path: files.FilePath) -> None:
    """Write a graph, a model or a figure, in the format of the path's extension.

    A graph goes to `.dagitty`, `.dag`, `.txt`, `.dot`, `.gv`, `.mmd` (Mermaid), `.graphml`, `.csv`
    or `.tsv`, and a model to `.bif` or `.uai`; add `.gz` to pack it. Names are written as text, and
    reading the file gives an equal graph or model. If the write fails, an older file stays whole.
    """
    if not isinstance(path, str | os.PathLike):
        raise IndepError("write takes the graph or model first, and then the path of the file")
    if hasattr(thing, "to_graphviz") and hasattr(thing, "save"):  # figures are a layer above
        thing.save(path)
        return
    with naming(f"can't write {path}"):
        text = compose(thing, extension(os.fspath(path)))
        _check_size(len(text.encode(errors="replace")))
    files.write_file(path, text)


def compose(thing: Any, suffix: str) -> str:
    """The text of the file that `write` makes for this extension.

    >>> print(compose("A -> B; C", ".csv"))
    from,to,mark
    C,,node
    A,B,directed
    <BLANKLINE>
    """
    if not (format := WRITTEN.get(suffix)):
        for_graphs = " ".join(key for key, each in WRITTEN.items() if not each.numbers)
        for_models = " ".join(key for key, each in WRITTEN.items() if each.numbers)
        raise IndepError(
            f"the extension must be one of {for_graphs} for a graph, or {for_models} for a model"
        )
    if format.numbers:
        _check_model(thing, suffix)
    elif isinstance(thing, Model):
        raise IndepError(f"a {suffix} file holds no numbers; write the model's .graph to it")
    else:
        thing = Graph(thing)
        _check_distinct(thing.nodes, "nodes")
    return str(format.load().compose(thing, **format.written[suffix]))


def _check_model(thing: Any, suffix: str) -> None:
    from indep.models import BayesNet, MarkovNet

    if not isinstance(thing, BayesNet | MarkovNet):
        found = type(thing).__name__
        raise IndepError(f"a {suffix} file holds the tables of a network, and a {found} is not one")
    if suffix == ".bif" and isinstance(thing, MarkovNet):
        raise IndepError("BIF holds only Bayesian networks; write a MarkovNet to .uai")
    _check_distinct(thing.graph.nodes, "nodes")
    for node, states in thing.states.items():
        _check_distinct(states, f"states of {words.name(node)}")
    factors = thing.factors.values() if isinstance(thing, BayesNet) else thing.factors
    _check_size(sum(_bytes(factor, labelled=suffix == ".bif") for factor in factors))


def _bytes(factor: "Factor", labelled: bool) -> float:
    """About how much text a table makes: its numbers and, in BIF, the labels of its rows."""
    parents = list(factor.states.values())[:-1] if labelled else []
    label = sum(2 + len("".join(map(str, states))) / len(states) for states in parents)
    return 21 * factor.values.size + label * prod(map(len, parents))


def _check_size(size: float) -> None:
    limits.GRAPH_FILE.check(size / files.MIB, "it could not be read back")


def _check_distinct(names: Iterable[Hashable], noun: str) -> None:
    for text, count in Counter(map(str, names)).items():
        if count > 1:
            raise IndepError(f"two {noun} would both be written as {words.quote(text)}")
