"""The kinds of result. Each knows its facts; text, JSON and figures are views of them."""

import json
import sys
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from numbers import Integral
from typing import Any, Generic, Self, TypeVar

from indep.core import notebook, typeset, words
from indep.core.blocks import Block, ClaimLine, Indent, Sentence
from indep.core.claim import Claim
from indep.core.phrases import Text
from indep.core.progress import track
from indep.errors import IndepError

T = TypeVar("T")


class Result(ABC):
    """An answer with its reason. `blocks` gives it in words, and `to_dict` as plain data."""

    @abstractmethod
    def blocks(self) -> Iterable[Block]:
        """The reason, of which text, HTML, LaTeX and captions are views."""

    def __str__(self) -> str:
        return typeset.text(self.blocks())

    @abstractmethod
    def to_dict(self) -> dict[str, Any]: ...

    def json_facts(self) -> dict[str, Any]:
        """`to_dict`, but a long list may still hold results, which JSON expands one at a time."""
        return self.to_dict()

    def to_json(self) -> str:
        return "".join(json_pieces(self))

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {str(self).partition(chr(10))[0]}>"

    _repr_html_ = notebook.html

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))


class Streamed(list[Any]):
    """A long list that JSON writes as its items are made. It can be read once."""

    def __init__(self, items: Iterator[Any], length: int):
        self._items, self._length = items, length

    def __iter__(self) -> Iterator[Any]:
        return self._items

    def __len__(self) -> int:
        return self._length


def json_pieces(result: Result) -> Iterator[str]:
    """JSON in ASCII, which any console can print. A node that JSON has no type for is its `str`."""
    encoder = json.JSONEncoder(indent=2, default=_plain, allow_nan=False)
    tokens = encoder.iterencode(result.json_facts())
    while piece := "".join(islice(tokens, 4096)):
        yield piece


def _plain(value: object) -> object:
    if isinstance(value, Result):
        return value.json_facts()
    return int(value) if isinstance(value, Integral) else str(value)  # numpy's integers


def decide(holds: bool | None) -> bool:
    if holds is None:
        raise IndepError("this result is undecided, so it is neither true nor false; see .holds")
    return holds


def all_hold(answers: Iterable[bool | None]) -> bool | None:
    """False if any answer is, otherwise None if any is undecided, otherwise True."""
    seen = set(answers)
    return False if False in seen else None if None in seen else True


@dataclass(frozen=True, repr=False)
class Verdict(Result):
    """Whether a claim holds: True, False, or None for undecided. Each source adds its evidence.

    `holds` is about the claim as it was put, negation included.
    """

    holds: bool | None
    claim: Claim | None

    def __bool__(self) -> bool:
        return decide(self.holds)

    def evidence(self) -> dict[str, Any]:
        """The source's own facts, as plain data."""
        return {}

    def to_dict(self) -> dict[str, Any]:
        claim = self.claim.to_dict() if self.claim else None
        return {"holds": self.holds, "claim": claim, **self.evidence(), "reason": str(self)}


@dataclass(frozen=True, repr=False)
class Report(Result):
    """Verdicts on several claims. `subject` says what they add up to, and `note` how."""

    verdicts: tuple[Verdict, ...]
    subject: str = ""
    note: str = ""

    @property
    def holds(self) -> bool | None:
        return all_hold(verdict.holds for verdict in self.verdicts)

    @property
    def violations(self) -> tuple[Verdict, ...]:
        return tuple(verdict for verdict in self.verdicts if verdict.holds is False)

    @property
    def undecided(self) -> tuple[Verdict, ...]:
        return tuple(verdict for verdict in self.verdicts if verdict.holds is None)

    def __bool__(self) -> bool:
        return decide(self.holds)

    def summary(self) -> str:
        """One line, such as `The local Markov property fails: 1 of 4 claims fails.`"""
        total = words.count(len(self.verdicts), "claim")
        failed, open_ = len(self.violations), len(self.undecided)
        counts = [f"{failed:,} of {total} {'fails' if failed == 1 else 'fail'}"] if failed else []
        if open_:
            counts.append(f"{open_:,} of {total} {'is' if open_ == 1 else 'are'} undecided")
        tally = ", ".join(counts) or f"{total} checked, none fails"
        outcome = {True: "holds", False: "fails", None: "is undecided"}[self.holds]
        return f"{self.subject} {outcome}: {tally}." if self.subject else f"{tally}."

    def blocks(self) -> Iterator[Block]:
        """With a subject, the first few verdicts that count against it; without, all of them."""
        if not self.subject:
            for verdict in self.verdicts:
                yield from (*verdict.blocks(), Sentence())
            yield Sentence(self.summary())
            return
        yield from map(Sentence, [self.summary(), *self.note.splitlines()])
        shown, rest = words.first(self.violations + self.undecided, 5)
        for verdict in shown:
            yield from (Sentence(), *verdict.blocks())
        if rest:
            yield Sentence()
            yield Sentence(f"… {words.more(rest)}; .verdicts and the JSON hold them all.")

    def json_facts(self) -> dict[str, Any]:
        return {
            "holds": self.holds,
            "summary": self.summary(),
            "note": self.note,
            "verdicts": self.verdicts,
        }

    def to_dict(self) -> dict[str, Any]:
        return {**self.json_facts(), "verdicts": [verdict.to_dict() for verdict in self.verdicts]}


class Listing(Result, Generic[T]):
    """A lazy list, which may be exponentially long.

    Each iteration starts afresh. Its views stop at `limit` items, and say so when there are more.
    """

    key = "items"
    limit: int | None = 100

    @abstractmethod
    def generate(self) -> Iterator[T]:
        """The items, from the first."""

    @abstractmethod
    def title(self) -> Text:
        """Which kind of list this is."""

    def item_blocks(self, item: T) -> Iterable[Block]:
        if isinstance(item, Result):
            return item.blocks()
        return [ClaimLine(item, 200) if isinstance(item, Claim) else Sentence(str(item))]

    @abstractmethod
    def item_data(self, item: T) -> Any: ...

    def when_empty(self) -> Iterable[Block]:
        return [Sentence("none")]

    @cached_property
    def _rest(self) -> Iterator[T]:
        return self.generate()

    def __iter__(self) -> Iterator[T]:
        return self.generate()

    def __next__(self) -> T:
        """`next` steps through the items, and leaves iteration as it is."""
        return next(self._rest)

    def __bool__(self) -> bool:
        """Whether the list has any item. A generator would be true even when empty."""
        return any(True for _ in self.generate())

    def limited(self, limit: int | None) -> Self:
        """The same list with views that stop at `limit` items, or with None never."""
        if limit is not None and not (isinstance(limit, Integral) and limit >= 1):
            raise IndepError(f"the limit must be at least 1 and a whole number, not {limit!r}")
        other = copy(self)
        vars(other).pop("_rest", None)
        vars(other)["limit"] = limit and min(limit, sys.maxsize)
        return other

    def head(self) -> tuple[list[T], bool]:
        """The items that views show, and whether there are more."""
        items = self.generate()
        shown = list(track(islice(items, self.limit), self.key, self.limit))
        return shown, any(True for _ in items)

    def blocks(self) -> Iterable[Block]:
        return [Sentence(self.title() + ":"), Indent(self._shown())]

    def _shown(self) -> Iterator[Block]:
        items, empty = self.generate(), True
        for item in islice(items, self.limit):
            empty = False
            yield from self.item_blocks(item)
        if empty:
            yield from self.when_empty()
        elif any(True for _ in items):
            yield Sentence(f"… and more: this list stops at the limit of {self.limit:,}.")

    def lines(self) -> Iterator[str]:
        """The text, a line at a time, so that an endless list can be read from its start."""
        return typeset.lines(self.blocks())

    def __str__(self) -> str:
        return "\n".join(track(self.lines(), "lines"))

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self.title()}>"

    def to_dict(self) -> dict[str, Any]:
        shown, cut = self.head()
        return {"title": str(self.title()), self.key: list(map(self.item_data, shown)), "cut": cut}
