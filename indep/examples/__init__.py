"""The textbook graphs and models that are built in. The graphs load no numbers."""

from typing import TYPE_CHECKING

from indep.core.graph import Graph
from indep.errors import IndepError, UnknownNameError
from indep.examples.graphs import EXAMPLES, Example

if TYPE_CHECKING:
    from indep.models import BayesNet, Factor, MarkovNet

__all__ = ["EXAMPLES", "Example", "example", "example_model"]


def example(name: str) -> Graph:
    """A built-in graph. `EXAMPLES` lists the names.

    >>> print(example("student"))
    D -> G; I -> G; I -> S; G -> L
    """
    return _entry(name).graph


def example_model(name: str) -> "BayesNet | MarkovNet | Factor":
    """A built-in example with its numbers: a network, or a joint table.

    >>> round(example_model("student").query("L")["l1"], 4)
    0.5023
    """
    if not _entry(name).has_numbers:
        raise IndepError(f"the example {name} is a graph only; it has no numbers")
    from indep.examples.models import MODELS

    return MODELS[name]()


def _entry(name: str) -> Example:
    if not isinstance(name, str) or name not in EXAMPLES:
        raise UnknownNameError.among(name, EXAMPLES, "example")
    return EXAMPLES[name]
