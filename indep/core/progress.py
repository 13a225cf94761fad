"""A progress bar for long work, on a terminal only."""

import sys
from collections.abc import Iterable, Iterator
from time import monotonic
from typing import TypeVar

T = TypeVar("T")


def track(items: Iterable[T], label: str, total: int | None = None) -> Iterator[T]:
    """Go through `items`. After a second, a bar appears; quick work never pays for loading it."""
    items = iter(items)
    if sys.stderr and sys.stderr.isatty():
        deadline = monotonic() + 1
        for done, item in enumerate(items, 1):
            yield item
            if monotonic() > deadline:
                from tqdm import tqdm

                yield from tqdm(items, desc=label, total=total, initial=done, leave=False, unit="")
    yield from items
