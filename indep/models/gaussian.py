"""`Gaussian`: a multivariate normal distribution, as a linear mix of independent noises."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from indep import limits
from indep.core import words
from indep.core.arguments import resolve, whole_number
from indep.core.distribution import Model
from indep.core.graph import Graph, GraphLike, Node
from indep.errors import IndepError
from indep.kernel import TAIL, Wiring
from indep.models.frames import labels, refuse_bytes
from indep.models.frozen import Frozen, FrozenDict, read_only
from indep.models.roles import without_roles
from indep.models.rounding import DOUBLE, NEGLIGIBLE, RANK, rounding_of
from indep.models.variables import Array, generator, numbers

if TYPE_CHECKING:
    import pandas as pd

LARGEST = 1e150  # whose square is still a float
SINGULAR = 1e-14  # a smaller share of a variance can't be told from rounding

PerVariable = float | ArrayLike | Mapping[Any, float]


class Gaussian(Frozen, Model):
    """A normal distribution. Its graph joins the variables whose precision entry is not zero.

    Built `from_weights`, its graph is that of the weights. `mean` is one number, a list, or a
    mapping by variable. Selected variables are held at their means.

    >>> chain = Gaussian(["A", "B", "C"], [[1, 1, 1], [1, 2, 2], [1, 2, 3]])
    >>> print(chain.graph)
    A -- B; B -- C
    >>> Gaussian.from_weights({("A", "B"): 1, ("B", "C"): 1}).covariance.tolist()
    [[1.0, 1.0, 1.0], [1.0, 2.0, 2.0], [1.0, 2.0, 3.0]]
    """

    mean: Array
    # The relative error of the numbers, by the form in which they came.
    _covariance_error = _precision_error = 0.0
    _weight_error = DOUBLE

    def __init__(self, variables: Iterable[Node], covariance: ArrayLike, mean: PerVariable = 0.0):
        names = _names(variables)
        matrix, scale, root, error = _factored(covariance, names, "covariance")
        inverse = np.linalg.inv(root)
        precision = np.abs(inverse.T @ inverse)  # of the standardized variables
        # An entry is taken for zero if rounding explains it and it can move no correlation much.
        sums = precision.sum(axis=1)
        graph = _joined(names, precision > np.minimum(error * np.outer(sums, sums), NEGLIGIBLE))
        self._set(graph=graph, covariance=matrix, _unselected=root * scale[:, None])
        self._set(mean=_per_variable(mean, graph, 0.0, "the mean"), _covariance_error=error)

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
        matrix, scale, root, error = _factored(precision, names, "precision")
        loadings, graph = np.linalg.inv(root).T, _joined(names, matrix != 0)
        condition = (loadings**2).sum() * np.abs(matrix / scale / scale[:, None]).sum(0).max(
            initial=0
        )
        model._set(graph=graph, precision=matrix, _unselected=loadings / scale[:, None])
        model._set(
            mean=_per_variable(mean, graph, 0.0, "the mean"), _precision_error=error * condition
        )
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

        `weights` maps `(parent, child)` to a number. `graph` adds nodes, and gives their order,
        their roles and the kind `linear-cyclic`. Fixed and deterministic nodes have no noise.
        """
        return LinearGaussian(weights, noise, intercept, Graph(graph))

    @property
    def _imap(self) -> Graph:
        return without_roles(self.graph, ())

    @cached_property
    def _unselected(self) -> Array:
        """The loadings before any variable is held at its mean."""
        limits.GAUSSIAN_VARIABLES.check(len(self.variables))
        return self._mix(np.eye(len(self.variables)))

    @cached_property
    def _scales(self) -> Array:
        """For each variable, the size against which its rounding is measured."""
        return np.asarray(np.hypot.reduce(self._unselected, axis=1))  # squares could overflow

    @cached_property
    def _held(self) -> list[int]:
        """The variables that are constant only because they are conditioned on."""
        return self.graph._wiring.numbers(
            self.graph.ordered(self.graph.fixed | self.graph.selected)
        )

    @cached_property
    def loadings(self) -> Array:
        """Each variable, less its mean, as a row of weights on independent standard noises."""
        whole = self._unselected
        return read_only(self._values(np.eye(len(whole))) if self._held else whole)

    @cached_property
    def covariance(self) -> Array:
        return read_only(self.loadings @ self.loadings.T)

    @cached_property
    def precision(self) -> Array:
        if self.graph.fixed or self.graph.selected or self.graph.deterministic:
            raise IndepError("with fixed, selected or deterministic nodes there is no precision")
        inverse = np.linalg.inv(self.loadings)
        return read_only(np.asarray(inverse.T @ inverse, np.float64))

    def _mix(self, noises: Array) -> Array:
        """A row for each variable from a row for each noise, which it may overwrite."""
        return self._unselected @ noises

    def _values(self, noises: Array) -> Array:
        """The same, from that part of the noises which leaves the held variables at their means."""
        if not self._held:
            return self._mix(noises)
        rows = self._unselected[self._held] / self._scales[self._held, None]
        _, sizes, directions = np.linalg.svd(rows, full_matrices=False)
        basis = directions[sizes > RANK]
        values = self._mix(noises - basis.T @ (basis @ noises))
        values[self._held] = 0
        return values

    def sample(self, n: int, *, seed: int | None = 0) -> "pd.DataFrame":
        """`n` independent rows, with a column for each variable, latent ones too."""
        import pandas as pd

        n, size = whole_number(n, "the number of rows"), len(self.variables)
        refuse_bytes(n, 8 * size)
        values = self._values(generator(seed).standard_normal((size, n)))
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
        scale = self._scales
        shifts = self.mean - other.mean[order]
        changes = (self.covariance - other.covariance[np.ix_(order, order)]) / scale
        return bool(np.all(np.abs(np.vstack([shifts, changes.T])) <= 1e-12 * scale))

    def __hash__(self) -> int:
        return hash(self.graph)


class LinearGaussian(Gaussian):
    """A linear structural equation model. On a DAG it samples without ever building a matrix."""

    weights: dict[tuple[Node, Node], float]
    noise: Array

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
        if base._marks - {"->"}:
            raise IndepError("weights go on arrows only; write each <-> as a latent parent")
        kind = base.kind if base.kind == "linear-cyclic" else ""
        graph = base.with_edges([(u, "->", v) for u, v in weights], kind=kind)
        given = list(weights.values())
        values = numbers(given, "the weights")
        if values.ndim != 1 or not np.isfinite(values).all():
            raise IndepError("each weight must be one finite number")
        self._set(graph=graph, weights=FrozenDict(zip(weights, values.tolist(), strict=True)))
        self._set(noise=_variances(noise, graph), _weight_error=DOUBLE + rounding_of(given, values))
        self._set(mean=self._solve(_per_variable(intercept, graph, 0.0, "the intercept")))

    @cached_property
    def _held(self) -> list[int]:
        graph = self.graph
        caused = [node for node in graph.fixed if graph.parents([node])]
        return graph._wiring.numbers(graph.ordered([*caused, *graph.selected]))

    @cached_property
    def _scales(self) -> Array:
        """The size of the terms of each equation, which is more than its result if they cancel."""
        deviations, scales = np.hypot.reduce(self._unselected, axis=1), np.sqrt(self.noise)
        number = self.graph._wiring.number
        for (parent, child), weight in self.weights.items():
            scales[number[child]] += abs(weight) * deviations[number[parent]]
        return np.where(scales > 0, scales, 1)

    def _solve(self, rows: Array) -> Array:
        """The variables from the terms that are added to their equations."""
        number = self.graph._wiring.number
        turn = {node: k for k, node in enumerate(self.graph._acyclic_order())}
        if len(turn) < len(number):
            rows = self._feedback @ rows
        else:
            with np.errstate(over="ignore", invalid="ignore"):
                for parent, child in sorted(self.weights, key=lambda edge: turn[edge[1]]):
                    rows[number[child]] += self.weights[parent, child] * rows[number[parent]]
        if not (rows.max(initial=0) < LARGEST and rows.min(initial=0) > -LARGEST):
            raise IndepError("these weights multiply up to values beyond the range of a float")
        return rows

    @cached_property
    def _feedback(self) -> Array:
        """(I − B)⁻¹, which gives the equilibrium of the equations."""
        number = self.graph._wiring.number
        limits.GAUSSIAN_VARIABLES.check(len(number))
        system = np.eye(len(number))
        for (parent, child), weight in self.weights.items():
            system[number[child], number[parent]] = -weight
        try:
            return np.asarray(np.linalg.inv(system), np.float64)
        except np.linalg.LinAlgError:
            raise IndepError("with these weights the feedback has no single equilibrium") from None

    def _mix(self, noises: Array) -> Array:
        noises *= np.sqrt(self.noise)[:, None]
        return self._solve(noises)


def _variances(noise: PerVariable, graph: Graph) -> Array:
    variances = _per_variable(noise, graph, 1.0, "the noise variance")
    exact = np.zeros(len(variances), bool)
    constants = [node for node in graph.fixed if not graph.parents([node])]
    exact[graph._wiring.numbers([*constants, *graph.deterministic])] = True
    if not (variances[~exact] > 0).all():
        raise IndepError("each noise variance must be above zero, unless its node is deterministic")
    if not np.isscalar(noise) and _per_variable(noise, graph, 0.0, "the noise")[exact].any():
        raise IndepError("a fixed or deterministic node has no noise; give it the variance 0")
    return np.where(exact, 0.0, variances)


def _names(variables: Iterable[Node]) -> tuple[Node, ...]:
    listed = [variables] if isinstance(variables, str) else list(variables)
    names = Graph(nodes=listed).nodes
    if len(names) < len(listed):
        raise IndepError(f"a variable is named twice among {words.names(listed, 12)}")
    limits.GAUSSIAN_VARIABLES.check(len(names))
    return names


def _factored(values: Any, names: tuple[Node, ...], name: str) -> tuple[Array, Array, Array, float]:
    """A positive definite matrix, the roots of its diagonal, the Cholesky factor of what is left
    when it is scaled by those, and the relative error of its entries."""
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
    scale, error = np.sqrt(matrix.diagonal()), DOUBLE + rounding_of(values, matrix)
    error += np.spacing(0.0) / matrix.diagonal().min(initial=1)  # subnormal numbers have few digits
    with np.errstate(over="ignore"):
        scaled = matrix / scale / scale[:, None]
    if np.any(np.abs(scaled) > 2):
        raise singular
    if np.any(np.abs(scaled - scaled.T) > 1e-9 + error):
        raise IndepError(f"the {name} matrix is not symmetric")
    try:
        root = np.asarray(np.linalg.cholesky((scaled + scaled.T) / 2), np.float64)
    except np.linalg.LinAlgError:
        raise singular from None
    if np.any(root.diagonal() ** 2 < SINGULAR):
        raise singular
    return np.where(matrix == matrix.T, matrix, matrix / 2 + matrix.T / 2), scale, root, error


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
