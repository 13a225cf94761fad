"""The table of covariates: each one's role, its place in a valid set, and its use for precision."""

import csv
import io
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple, TypeAlias

from indep import limits
from indep.adjustment.admissible import Admissible
from indep.adjustment.roles import Role, roles
from indep.core import typeset, words
from indep.core.blocks import Block, Sentence, Table
from indep.core.cells import guarded
from indep.core.graph import Node
from indep.core.phrases import Phrase, Text, braced, name
from indep.core.progress import track
from indep.core.results import Listing

Advice: TypeAlias = Literal[
    "must be in",
    "must be out",
    "harmless",
    "needed in this set",
    "would bias this set",
    "latent",
    "selected",
]
Precision: TypeAlias = Literal["helps", "hurts", "no effect"]
HEADER = ("covariate", "role", "adjusted", "adjustment", "precision")


class Covariate(NamedTuple):
    """A row of the table. `advice` is None if no set is valid, and `precision` unless harmless."""

    node: Node
    role: Role
    adjusted: bool
    advice: Advice | None
    precision: Precision | None

    def cells(self) -> tuple[str, ...]:
        return self.role, "yes" if self.adjusted else "no", self.advice or "", self.precision or ""


@dataclass(frozen=True, repr=False)
class Covariates(Listing[Covariate]):
    """The nodes of `given`, then the others, with the unrelated ones last. A row costs a search.

    `must be in` and `must be out` hold of every valid set. The other advice, and the precision,
    are about adding the node to the valid set `reference`, or dropping it.
    """

    admissible: Admissible
    given: tuple[Node, ...]
    reference: frozenset[Node] | None

    key = "covariates"
    limit = 50

    @cached_property
    def roles(self) -> dict[Node, Role]:
        effect = self.admissible.effect
        return {} if effect.open_question else roles(effect)

    def generate(self) -> Iterator[Covariate]:
        given = set(self.given)
        used = given.union(self.reference or ())
        order = sorted(self.roles, key=lambda v: (v not in used, self.roles[v] == "unrelated"))
        for node in order:
            advice = self._advice(node)
            precision = self._precision(node) if advice == "harmless" else None
            yield Covariate(node, self.roles[node], node in given, advice, precision)

    def _advice(self, node: Node) -> Advice | None:
        effect = self.admissible.effect
        if node in effect.graph.latent or node in effect.graph.selected:
            return "latent" if node in effect.graph.latent else "selected"
        if node in effect.forbidden:
            return "must be out"
        if self.reference is None:
            return None
        if node in self.admissible.essential:
            return "must be in"
        if effect.blocks_bias(self.reference ^ {node}):
            return "harmless"
        if node in self.reference:
            return "needed in this set"
        return "would bias this set" if self.admissible.allows([node]) else "must be out"

    def _precision(self, node: Node) -> Precision:
        """It hurts by explaining the exposure, or helps by explaining the outcome; never both."""
        effect = self.admissible.effect
        x, y = list(effect.x), list(effect.y)
        others = effect.known((self.reference or frozenset()) - {node})
        if not effect.graph._kernel.separated([node], x, others):
            return "hurts"
        return "no effect" if effect.graph._kernel.separated([node], y, others + x) else "helps"

    def title(self) -> Phrase:
        said = "Covariates for " + self.admissible.effect.phrase()
        if self.reference is None or self.reference == set(self.given):
            return said
        valid = self.admissible.effect.graph.ordered(list(self.reference))
        return said + ", once the set is " + (braced(valid) if valid else "empty")

    def table(self) -> list[Block]:
        shown, cut = self.head()
        rows: list[tuple[Text, ...]] = [(name(row.node), *row.cells()) for row in shown]
        rest = len(self.roles) - len(rows)
        more = [Sentence(f"… {words.more(rest, 'covariate')}")] if cut else []
        return [Table(rows, HEADER), *more] if rows else []

    def blocks(self) -> list[Block]:
        return [Sentence(self.title() + ":"), *(self.table() or self.when_empty())]

    def to_csv(self) -> str:
        """Every row, whatever the limit."""
        limits.REPORTED_COVARIATES.check(len(self.roles))
        rows = track(self.generate(), self.key, len(self.roles))
        writer = csv.writer(text := io.StringIO(), lineterminator="\n")
        writer.writerows([HEADER, *((guarded(str(row.node)), *row.cells()) for row in rows)])
        return text.getvalue()

    def to_latex(self) -> str:
        """A `tabular` that needs no package."""
        return typeset.latex(self.table())

    def item_data(self, item: Covariate) -> Any:
        return item._asdict()
