"""The errors that bad input raises."""

from collections.abc import Hashable, Iterable


class IndepError(ValueError):
    """The base of every error that bad input raises."""


class ParseError(IndepError):
    """Text that can't be read. The message gives the line and column."""

    @classmethod
    def at(cls, text: str, offset: int, cause: str) -> "ParseError":
        """The error for the character of `text` at `offset`."""
        line = text.count("\n", 0, offset) + 1
        column = offset - text.rfind("\n", 0, offset)
        return cls(f"line {line}, column {column}: {cause}")


class TooLargeError(IndepError):
    """A job past a stated limit, refused before it starts."""


class UnknownNameError(IndepError):
    """A node, column, state or example that does not exist.

    `noun` says which of those, and `hint` what might have been meant.
    """

    noun = hint = ""

    @classmethod
    def among(
        cls, name: object, known: Iterable[Hashable], noun: str = "node"
    ) -> "UnknownNameError":
        """The error for `name`, with its near matches in `known`, or else a few of those."""
        from difflib import get_close_matches

        known = list(known)
        spelled: dict[str, list[Hashable]] = {}
        for each in known:
            spelled.setdefault(str(each).casefold(), []).append(each)
        close = get_close_matches(str(name).casefold()[:200], spelled)
        stem = str(name).partition("[")[0]
        if noun == "node" and str(name).endswith("]") and stem in known:
            hint = (
                f"{stem!r} is a node, but it is in no plate, or this job takes no single copies; "
                "unroll makes each copy a node"
            )
        elif near := [each for spelling in close for each in spelled[spelling]]:
            hint = f"did you mean {' or '.join(map(repr, near[:3]))}?"
        elif known:
            more = f" and {len(known) - 8:,} more" if len(known) > 8 else ""
            hint = f"the {noun}s are {', '.join(map(repr, known[:8]))}{more}"
        else:
            hint = f"there are no {noun}s"
        error = cls(f"unknown {noun} {name!r}; {hint}")
        error.noun, error.hint = noun, hint
        return error


class OverlapError(IndepError):
    """A variable in two of the three sets of a question."""

    @classmethod
    def of(cls, name: object, *, given: bool) -> "OverlapError":
        """The error for `name`, found on both sides, or on one side and `given`."""
        place = "both asked about and given" if given else "on both sides"
        return cls(f"{name!r} is {place}; the sets of a question must not overlap")
