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

from indep.core import typeset, words
from indep.core.blocks import Block, Sentence
from indep.core.claim import Claim
from indep.core.progress import track
from indep.errors import IndepError

T = TypeVar("T")


class Result(ABC):
    """An answer with its reason. `blocks` gives it in words, and `to_dict` as plain data."""

    def blocks(self) -> Iterable[Block]:
        """The reason, of which text, HTML, LaTeX and captions are views."""
        return map(Sentence, str(self).split("\n"))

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

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))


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

    def __str__(self) -> str:
        """With a subject, the first few verdicts that count against it; without, all of them."""
        if not self.subject:
            return "\n\n".join([*map(str, self.verdicts), self.summary()])
        against = self.violations + self.undecided
        parts = ["\n".join(filter(None, [self.summary(), self.note])), *map(str, against[:5])]
        if len(against) > 5:
            parts.append(f"… and {len(against) - 5:,} more; .verdicts and the JSON hold them all.")
        return "\n\n".join(parts)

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

    Iterating goes through all of it once, like a generator. Its views start afresh, stop at
    `limit` items, and say so when there are more.
    """

    key = "items"
    limit: int | None = 100

    @abstractmethod
    def generate(self) -> Iterator[T]:
        """The items, from the first."""

    @abstractmethod
    def title(self) -> str:
        """Which kind of list this is."""

    def item_text(self, item: T) -> str:
        return str(item)

    @abstractmethod
    def item_data(self, item: T) -> Any: ...

    def when_empty(self) -> str:
        return "none"

    @cached_property
    def _rest(self) -> Iterator[T]:
        return self.generate()

    def __iter__(self) -> Iterator[T]:
        return self._rest

    def __next__(self) -> T:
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

    def lines(self) -> Iterator[str]:
        """The text, a line at a time, so that an endless list can be read from its start."""
        yield f"{self.title()}:"
        items, empty = self.generate(), True
        for item in islice(items, self.limit):
            empty = False
            yield from (f"  {line}" for line in self.item_text(item).split("\n"))
        if empty:
            yield from (f"  {line}" for line in self.when_empty().split("\n"))
        elif any(True for _ in items):
            yield f"  … and more: this list stops at the limit of {self.limit:,}."

    def __str__(self) -> str:
        return "\n".join(track(self.lines(), "lines"))

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self.title()}>"

    def to_dict(self) -> dict[str, Any]:
        shown, cut = self.head()
        return {"title": self.title(), self.key: list(map(self.item_data, shown)), "cut": cut}
