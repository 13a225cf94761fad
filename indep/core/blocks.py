"""The parts of a reason. A result lists them, and `typeset` makes text, HTML or LaTeX of them."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from indep.core import words
from indep.core.claim import Claim
from indep.core.phrases import Name, Phrase, Text, join


@dataclass(eq=False, repr=False)
class Sentence:
    """A line of prose, or with no text a gap between paragraphs."""

    text: Text = ""

    @property
    def phrase(self) -> Phrase:
        return Phrase(self.text)


@dataclass(eq=False, repr=False)
class ClaimLine:
    """A claim on a line of its own, with each set cut to `limit` names."""

    claim: Claim
    limit: int | None = 12

    @property
    def phrase(self) -> Phrase:
        return self.claim.phrase(self.limit)


@dataclass(eq=False, repr=False)
class TrailLine:
    """`D → G ← I → S`, and then `remark`. Past `limit` nodes the middle is left out."""

    nodes: Sequence[Hashable]
    arrows: Sequence[str]
    limit: int = 40
    remark: str = ""

    @property
    def phrase(self) -> Phrase:
        size, half = len(self.nodes), self.limit // 2
        shown = [*range(half), 0, *range(size - half, size)] if size > self.limit else range(size)
        gap = f"… ({size - 2 * half:,} more) …"
        steps = (
            Phrase(f"{self.arrows[k - 1]} ", Name(self.nodes[k])) if k else gap for k in shown[1:]
        )
        return join(" ", [Name(self.nodes[0]), *steps]) + self.remark


@dataclass(eq=False, repr=False)
class Table:
    """Rows of cells, under a `header` if there is one."""

    rows: Sequence[Sequence[Text]]
    header: Sequence[Text] = ()


@dataclass(eq=False, repr=False)
class Indent:
    """Blocks that belong to the one before. They may come lazily, and be read only once."""

    blocks: Iterable["Block"]


Block: TypeAlias = Sentence | ClaimLine | TrailLine | Table | Indent


def more(rest: int, noun: str = "") -> list[Block]:
    """The last line of a list that leaves out `rest` items, or nothing if it is whole."""
    return [Sentence(f"… {words.more(rest, noun)}")] if rest else []


def lead(opening: Text, blocks: Iterable[Block]) -> list[Block]:
    """`blocks`, with `opening` at the start of their first line."""
    match list(blocks):
        case [Sentence(text), *rest]:
            return [Sentence(Phrase(opening, text)), *rest]
        case rest:
            return [Sentence(opening), *rest]
