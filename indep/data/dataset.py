"""The user's table as typed columns, with the counts, weights and clusters of its rows."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np

from indep.core.claim import Claim
from indep.core.graph import Node
from indep.data import columns
from indep.data.columns import Array, Column
from indep.data.counts import find_counts, read_counts
from indep.data.frames import Frame
from indep.data.matrices import find_matrix, matching_rows
from indep.data.names import find_column, find_columns
from indep.data.options import Options
from indep.data.samples import Rows, Sample
from indep.data.values import cell_name, finite, is_categorical, labels
from indep.errors import IndepError, UnknownNameError

MIN_CLUSTERS = 5  # with fewer, not even a perfect agreement among them is significant
_ABOUT_ROWS = ("categorical", "ordinal", "counts", "cluster", "sampling_weights")


class Dataset:
    """A column for each of the `variables`, and for those `optional` ones that have one and vary.

    `design` names the columns that hold the counts, the weights and the clusters, by their option.
    """

    def __init__(
        self,
        data: object,
        variables: Iterable[Node],
        options: Options,
        optional: Iterable[Node] = (),
    ):
        self._frame, self._options = Frame(data), options
        self.design: dict[str, Node] = {}
        self.cluster_count: int | None = None
        self._complete: dict[frozenset[Column], Rows] = {}
        nodes = list(dict.fromkeys(variables))
        present = [node for node in optional if self._has_column(node)]
        owners = self._match(nodes + present)
        matrix = find_matrix(self._frame)
        self.from_matrix = matrix is not None
        if matrix is not None:
            observations, values = self._observations(), matching_rows(matrix, list(owners)).T
            self.rows = Rows(observations, values.shape[1])
            self.columns = {n: Column(n, v) for n, v in zip(owners.values(), values, strict=True)}
            return
        if options.observations is not None:
            raise IndepError(
                "observations is the sample size behind a covariance or correlation matrix, and "
                "these data are not one: it is square and symmetric, and names its variables"
            )
        self._declare_types()
        self.columns = {node: self._column(node, name) for name, node in owners.items()}
        for node in present:
            if not _varies(self.columns[node]):
                del self.columns[node]
        self.rows = self._read_design(owners)

    def sample(self, claim: Claim) -> Sample:
        x, y, given = (tuple(map(self.columns.__getitem__, part)) for part in claim.parts)
        holed = frozenset(column for column in x + y + given if column.present is not None)
        return Sample(x, y, given, self._complete_rows(holed) if holed else self.rows)

    def _complete_rows(self, holed: frozenset[Column]) -> Rows:
        """The same object for claims that follow one another, so that they can share their work."""
        if holed not in self._complete:
            masks = [column.present for column in holed if column.present is not None]
            self._complete = {holed: self.rows.where(np.logical_and.reduce(masks))}
        return self._complete[holed]

    def _has_column(self, node: Node) -> bool:
        try:
            find_column(node, self._frame.names)
        except UnknownNameError:
            return False
        return True

    def _match(self, nodes: list[Node]) -> dict[Node, Node]:
        """Each column that is needed, with the variable that it stands for."""
        owners: dict[Node, Node] = {}
        for node, name in zip(nodes, find_columns(nodes, self._frame.names), strict=True):
            if name in owners:
                raise IndepError(f"{owners[name]!r} and {node!r} both name the column {name!r}")
            owners[name] = node
        return owners

    def _observations(self) -> int:
        options = self._options
        if options.observations is None:
            raise IndepError(
                "these data are a covariance or correlation matrix; say how many observations it "
                "was computed from, with observations=N (--observations N)"
            )
        for option in _ABOUT_ROWS:
            if getattr(options, option) not in (None, False, (), [], {}):
                raise IndepError(f"{option} needs the rows of the data, which a matrix has lost")
        if options.test not in ("auto", "correlation"):
            raise IndepError("a covariance or correlation matrix allows only the correlation test")
        return int(options.observations)

    def _declare_types(self) -> None:
        options, names = self._options, self._frame.names
        graded = options.ordinal
        orders = dict(graded) if isinstance(graded, Mapping) else {}
        ordinal = find_columns(list(orders) if isinstance(graded, Mapping) else graded, names)
        self._orders = dict(zip(ordinal, orders.values(), strict=False))
        self._types: dict[Node, str] = {}
        for kind, declared in (
            ("categorical", find_columns(options.categorical, names)),
            ("ordinal", ordinal),
            ("continuous", find_columns(options.continuous, names)),
        ):
            for name in declared:
                if self._types.setdefault(name, kind) != kind:
                    raise IndepError(f"{name!r} can't be both {self._types[name]} and {kind}")

    def _column(self, node: Node, name: Node) -> Column:
        match self._types.get(name):
            case "categorical":
                return columns.categories(node, labels(self._frame.cells(name)))
            case "ordinal":
                return columns.grades(node, self._frame.cells(name), self._orders.get(name))
            case "continuous":
                return columns.numbers(node, self._frame.numbers(name))
        cells = self._frame.values(name)
        if is_categorical(cells):
            return columns.categories(node, cells)
        linear = self._options.test == "correlation"
        return (columns.numbers if linear else columns.numbers_or_codes)(node, finite(cells))

    def _read_design(self, owners: Mapping[Node, Node]) -> Rows:
        frame, design = self._frame, self.design
        for option in ("counts", "sampling_weights", "cluster"):
            if (asked := getattr(self._options, option)) is not None and asked is not False:
                name = find_column(asked, frame.names)
                if name in design.values():
                    raise IndepError(f"{name!r} can't be the {option} and the {next(iter(design))}")
                design[option] = name
        if "counts" in design and design["counts"] in owners:
            raise IndepError(f"{design['counts']!r} can't be both the counts and a variable")
        if self._options.counts is None:
            found = find_counts(frame, [*owners, *design.values()], list(self.columns.values()))
            design.update({} if found is None else {"counts": found})

        rows = Rows(frame.length, frame.length)
        if "counts" in design:
            counts = read_counts(frame, design["counts"])
            rows = Rows(int(counts.sum()), frame.length, counts=counts)
        if "cluster" in design:
            rows = replace(rows, clusters=self._clusters(design["cluster"]))
        if "sampling_weights" in design:
            weights = self._weights(design["sampling_weights"])
            rows = replace(rows, weights=weights)
            rows = rows if weights.all() else rows.where(weights > 0)
        return rows

    def _clusters(self, name: Node) -> Array:
        cells = self._frame.cells(name)
        column = columns.categories(name, cells if is_categorical(cells) else labels(cells))
        if column.present is not None:
            place = cell_name(cells, int(column.present.argmin()))
            raise IndepError(f"{place}: the cluster is missing; every row needs one")
        self.cluster_count = found = int(np.count_nonzero(np.bincount(column.values)))
        if found < MIN_CLUSTERS:
            raise IndepError(
                f"a test needs at least {MIN_CLUSTERS} clusters, and {name!r} has {found}; "
                "put so few groups among what is given instead"
            )
        return column.values

    def _weights(self, name: Node) -> Array:
        weights = self._frame.numbers(name)
        if not (good := weights >= 0).all():
            row = int(good.argmin())
            fault = "missing" if np.isnan(weights[row]) else f"{weights[row]:g}"
            raise IndepError(
                f"{cell_name(self._frame.cells(name), row)}: the weight is {fault}; "
                "every row needs one, of at least 0"
            )
        if not weights.any():
            raise IndepError(f"the weights in {name!r} are all 0")
        return weights


def _varies(column: Column) -> bool:
    values = column.values if column.present is None else column.values[column.present]
    return bool((values != values[:1]).any())
