"""`Distribution`: the type that every model in numbers has, known without loading numpy."""

from abc import ABC, abstractmethod

from indep.core import notebook
from indep.core.graph import Graph, Node


class Distribution(ABC):
    """A joint distribution: a `Factor`, a `BayesNet`, a `MarkovNet` or a `Gaussian`."""

    __slots__ = ()

    @property
    @abstractmethod
    def variables(self) -> tuple[Node, ...]: ...


class Model(Distribution):
    """A distribution that is Markov to its own `graph`, and can stand for it in any question."""

    graph: Graph

    @property
    def variables(self) -> tuple[Node, ...]:
        return self.graph.nodes

    _repr_svg_ = notebook.svg
