"""`Gaussian`: a multivariate normal distribution, as a linear mix of independent noises."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from indep.core import words
from indep.core.arguments import resolve
from indep.core.distribution import Model
from indep.core.graph import Graph, GraphLike, Node
from indep.errors import IndepError, TooLargeError
from indep.kernel import TAIL, Wiring
from indep.models.sampling import labels, refuse_bytes
from indep.models.variables import Array, generator, numbers, whole_number

if TYPE_CHECKING:
    import pandas as pd

MAX_MATRIX = 5000  # variables in a dense matrix
ROUNDING = 1e-11  # a partial correlation this small is what inverting a matrix leaves of a zero

PerVariable = float | ArrayLike | Mapping[Any, float]


class Gaussian(Model):
    """A normal distribution. Its graph joins the variables whose precision entry is not zero.

    Built `from_weights`, its graph is the DAG of the weights. `mean` is one number, a list, or a
    mapping by variable.

    >>> chain = Gaussian(["A", "B", "C"], [[1, 1, 1], [1, 2, 2], [1, 2, 3]])
    >>> print(chain.graph)
    A -- B; B -- C
    >>> Gaussian.from_weights({("A", "B"): 1, ("B", "C"): 1}).covariance.tolist()
    [[1.0, 1.0, 1.0], [1.0, 2.0, 2.0], [1.0, 2.0, 3.0]]
    """

    mean: Array

    def __init__(self, variables: Iterable[Node], covariance: ArrayLike, mean: PerVariable = 0.0):
        names = _names(variables)
        matrix, root = _factored(covariance, names, "covariance")
        inverse = np.linalg.inv(root)
        vars(self).update(covariance=matrix, precision=inverse.T @ inverse, loadings=root)
        self.graph = _joined(names, np.abs(_standardized(self.precision)) > ROUNDING)
        self.mean = _per_variable(mean, self.graph, 0.0, "the mean")

    @classmethod
    def from_covariance(
        cls, variables: Iterable[Node], covariance: ArrayLike, mean: PerVariable = 0.0
    ) -> "Gaussian":
        return cls(variables, covariance, mean)

    @classmethod
    def from_precision(
        cls, variables: Iterable[Node], precision: ArrayLike, mean: PerVariable = 0.0
    ) -> "Gaussian":
        """From the inverse of the covariance matrix."""
        names, model = _names(variables), object.__new__(Gaussian)
        matrix, root = _factored(precision, names, "precision")
        vars(model).update(precision=matrix, loadings=np.linalg.inv(root).T)
        model.graph = _joined(names, matrix != 0)
        model.mean = _per_variable(mean, model.graph, 0.0, "the mean")
        return model

    @classmethod
    def from_weights(
        cls,
        weights: Mapping[tuple[Any, Any], float],
        *,
        noise: PerVariable = 1.0,
        intercept: PerVariable = 0.0,
        graph: GraphLike = (),
    ) -> "Gaussian":
        """Each node is its intercept, plus Σ weight · parent, plus noise of the variance `noise`.

        `weights` maps `(parent, child)` to a number. `graph` adds nodes, and sets their order.
        """
        return LinearGaussian(weights, noise, intercept, Graph(graph))

    @cached_property
    def loadings(self) -> Array:
        """Each variable, less its mean, as a row of weights on independent standard noises."""
        refuse_large_matrix(len(self.variables))
        return self._mix(np.eye(len(self.variables)))

    @cached_property
    def covariance(self) -> Array:
        return self.loadings @ self.loadings.T

    @cached_property
    def precision(self) -> Array:
        inverse = np.linalg.inv(self.loadings)
        return np.asarray(inverse.T @ inverse, np.float64)

    def _mix(self, noises: Array) -> Array:
        """A row for each variable from a row for each noise, which it may overwrite."""
        return self.loadings @ noises

    def sample(self, n: int, *, seed: int | None = 0) -> "pd.DataFrame":
        """`n` independent rows, with a column for each variable, latent ones too."""
        import pandas as pd

        n, size = whole_number(n, "the number of rows"), len(self.variables)
        refuse_bytes(n, 8 * size)
        values = self._mix(generator(seed).standard_normal((size, n)))
        values += self.mean[:, None]
        return pd.DataFrame(values.T, columns=labels(self.variables), copy=False)

    def __repr__(self) -> str:
        return f"<Gaussian: {words.count(len(self.variables), 'variable')}>"

    def __eq__(self, other: object) -> bool:
        """The same graph, mean and covariance, up to rounding."""
        if not isinstance(other, Gaussian):
            return NotImplemented
        if self.graph != other.graph:
            return False
        order = other.graph._wiring.numbers(list(self.variables))
        scale = np.sqrt(self.covariance.diagonal())
        shifts = self.mean - other.mean[order]
        changes = (self.covariance - other.covariance[np.ix_(order, order)]) / scale
        return bool(np.all(np.abs(np.vstack([shifts, changes.T])) <= 1e-12 * scale))

    def __hash__(self) -> int:
        return hash(self.graph)


class LinearGaussian(Gaussian):
    """A Gaussian on a DAG, which samples without ever building a matrix."""

    def __init__(
        self,
        weights: Mapping[tuple[Any, Any], float],
        noise: PerVariable,
        intercept: PerVariable,
        base: Graph,
    ):
        if not isinstance(weights, Mapping) or any(
            not isinstance(edge, tuple) or len(edge) != 2 for edge in weights
        ):
            raise IndepError(
                "weights must map (parent, child) to a number, as in {('A', 'B'): 0.5}"
            )
        self.graph = Graph(
            weights.keys(), nodes=base.nodes, latent=base.latent, attributes=base.attributes
        )
        values = numbers(list(weights.values()), "the weights")
        if values.ndim != 1 or not np.isfinite(values).all():
            raise IndepError("each weight must be one finite number")
        self.weights = dict(zip(weights, values.tolist(), strict=True))
        self.noise = _per_variable(noise, self.graph, 1.0, "the noise variance")
        if not (self.noise > 0).all():
            raise IndepError("each noise variance must be above zero")
        self.mean = self._propagate(_per_variable(intercept, self.graph, 0.0, "the intercept"))

    def _propagate(self, rows: Array) -> Array:
        number = self.graph._wiring.number
        turn = {node: k for k, node in enumerate(self.graph.topological_order())}
        with np.errstate(over="ignore", invalid="ignore"):
            for parent, child in sorted(self.weights, key=lambda edge: turn[edge[1]]):
                rows[number[child]] += self.weights[parent, child] * rows[number[parent]]
        if not (rows.max(initial=0) < 1e150 and rows.min(initial=0) > -1e150):
            raise IndepError("these weights multiply up to values beyond the range of a float")
        return rows

    def _mix(self, noises: Array) -> Array:
        noises *= np.sqrt(self.noise)[:, None]
        return self._propagate(noises)


def refuse_large_matrix(size: int) -> None:
    if size > MAX_MATRIX:
        raise TooLargeError(
            f"this needs a matrix over {size:,} variables; the limit is {MAX_MATRIX:,}"
        )


def _names(variables: Iterable[Node]) -> tuple[Node, ...]:
    listed = [variables] if isinstance(variables, str) else list(variables)
    names = Graph(nodes=listed).nodes
    if len(names) < len(listed):
        raise IndepError(f"a variable is named twice among {words.names(listed, 12)}")
    refuse_large_matrix(len(names))
    return names


def _factored(values: Any, names: tuple[Node, ...], name: str) -> tuple[Array, Array]:
    """A symmetric, positive definite matrix, and its Cholesky factor."""
    if hasattr(values, "loc") and set(names) == set(values.index) == set(values.columns):
        values = values.loc[list(names), list(names)]  # a DataFrame goes by its labels
    matrix, size = numbers(values, f"the {name} matrix"), len(names)
    if matrix.shape != (size, size) or not np.isfinite(matrix).all():
        raise IndepError(f"the {name} matrix must be {size} by {size} finite numbers")
    singular = IndepError(
        f"the {name} matrix is not positive definite; each variable needs some variance of its own"
    )
    if not (matrix.diagonal() > 0).all():
        raise singular
    if np.any(np.abs(_standardized(matrix) - _standardized(matrix).T) > 1e-9):
        raise IndepError(f"the {name} matrix is not symmetric")
    matrix = (matrix + matrix.T) / 2
    try:
        root = np.asarray(np.linalg.cholesky(matrix), np.float64)
    except np.linalg.LinAlgError:
        raise singular from None
    if np.any(root.diagonal() ** 2 < 1e-14 * matrix.diagonal()):  # singular but for rounding
        raise singular
    return matrix, root


def _standardized(matrix: Array) -> Array:
    scale = np.sqrt(matrix.diagonal())
    return np.asarray(matrix / scale / scale[:, None])


def _joined(names: tuple[Node, ...], adjacent: ArrayLike) -> Graph:
    """Straight from the kernel's ports, as a dense matrix gives millions of edges."""
    bare = Graph(nodes=names)
    ports = np.array([2 * k + TAIL for k in range(len(names))], object)  # each int made only once
    ends = ports[np.argwhere(np.triu(np.asarray(adjacent), 1))].ravel().tolist()
    return (
        bare._rewired(Wiring(names, bare._wiring.number, ends), frozenset({"--"})) if ends else bare
    )


def _per_variable(given: PerVariable, graph: Graph, default: float, what: str) -> Array:
    if hasattr(given, "items"):
        named = dict(given.items())
        named = dict(
            zip(resolve(named, graph._wiring.number, "variable"), named.values(), strict=True)
        )
        given = [named.get(node, default) for node in graph.nodes]
    values = numbers(given, what)
    if values.shape not in ((), (len(graph.nodes),)) or not np.isfinite(values).all():
        raise IndepError(f"{what} must be one finite number, or one for each variable")
    return values + np.zeros(len(graph.nodes))
