"""The margins of a discrete distribution, for many claims in a row."""

from functools import cached_property
from math import inf

from indep.core.graph import Node
from indep.models import Factor
from indep.models.elimination import Table, logarithm, logarithms, reduced, spread
from indep.models.junction_tree import JunctionTree
from indep.models.network import Network
from indep.models.planning import plan
from indep.models.variables import Array, impossible, refuse_large

KEPT_CELLS = 2**23  # in the margins that are remembered
FEW = 8  # margins that are worked out one by one, before a junction tree can pay
SMALL_CLIQUE = 512  # cells, on average; with larger ones a margin's own elimination is cheaper


class Margins:
    """Logarithms of margins, each up to a constant, in the rows that have the `selection`."""

    def __init__(self, source: Factor | Network, selection: dict[Node, int]):
        self.states, self.selection = source.states, selection
        self.selected = {node: source.states[node][k] for node, k in selection.items()}
        self.source = source
        if isinstance(source, Factor):
            self.source = source.query(
                [v for v in self.states if v not in selection], given=self.selected
            )
        self._known: dict[frozenset[Node], tuple[list[Node], Array]] = {}
        self._cells = self._count = 0

    def of(self, variables: list[Node]) -> Array:
        key = frozenset(variables)
        if key not in self._known:
            if self._cells > KEPT_CELLS:
                self._known, self._cells = {}, 0
            logs = self._worked_out(variables)
            if logs.max() == -inf:
                raise impossible(self.selected)
            self._known[key] = variables, logs
            self._cells += logs.size
            self._count += 1
        return spread(*self._known[key], variables)

    def _worked_out(self, variables: list[Node]) -> Array:
        source = self.source
        if isinstance(source, Factor):
            return logarithm(source.marginal(variables).values)
        if self._count < FEW or self.tree is None:
            return source._log_weights(variables, self.selection)
        shape = [len(self.states[variable]) for variable in variables]
        refuse_large(shape, "the margin")
        numbers = source.graph._wiring.numbers(variables)
        keep = tuple(number for number, size in zip(numbers, shape, strict=True) if size > 1)
        return self.tree.log_margin(keep).reshape(shape)

    @cached_property
    def tree(self) -> JunctionTree | None:
        assert isinstance(self.source, Network)
        tables: list[Table] = reduced(self.source.tables, self.source._numbered(self.selection))
        order = plan([scope for scope, _ in tables], self.source._sizes, ())
        if not order.fits or order.cells > SMALL_CLIQUE * len(tables):
            return None
        return JunctionTree(logarithms(tables), self.source._sizes, order)
