"""The one guard that refuses a job past a limit."""

from typing import NamedTuple

from indep.errors import TooLargeError


class Limit(NamedTuple):
    """At most `most` of `what`. `remedy` says what to do instead."""

    most: int
    what: str
    remedy: str = ""

    def check(self, amount: float, remedy: str = "") -> None:
        """Refuse an `amount` past the limit."""
        if amount > self.most:
            raise self.error(remedy)

    def error(self, remedy: str = "") -> TooLargeError:
        advice = remedy or self.remedy
        return TooLargeError(f"this passes the limit of {self}" + (f"; {advice}" if advice else ""))

    def __str__(self) -> str:
        return f"{self.most:,} {self.what}"
