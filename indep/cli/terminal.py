"""Writing to a terminal or a pipe: colour, symbols that it can't encode, and an early close."""

import codecs
import errno
import os
import re
import sys
from collections.abc import Iterable
from typing import TextIO

from indep.core.progress import track
from indep.core.words import printable

_ASCII = {
    "⊥": "_|_", "→": "->", "←": "<-", "↔": "<->", "—": "--", "…": "...", "ψ": "psi", "Σ": "sum",
    "χ": "chi", "²": "^2", "≤": "<=", "≥": ">=", "≠": "!=", "−": "-", "×": "x",
    "·": "*", "α": "alpha", "σ": "sigma", "\u200e": "",
}  # fmt: skip
_COLOURS = {True: "32", False: "31", None: "33"}


def _spell_out(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    char = error.object[error.start]
    return _ASCII.get(char, char.encode("ascii", "backslashreplace").decode()), error.start + 1


codecs.register_error("indep.spell_out", _spell_out)


def show(text: str, stream: TextIO | None, colour: str = "", end: str = "\n") -> bool:
    """Print `text`, with its first sentence in `colour`. False if nobody reads."""
    if stream is None:
        return False
    text = "\n".join(map(printable, text.replace("\t", "    ").split("\n")))
    if colour:
        text = re.sub(
            r"\A.*?(\.(?= [A-Z])|$)", f"\x1b[1;{colour}m\\g<0>\x1b[0m", text, count=1, flags=re.M
        )
    encoding = stream.encoding or "utf-8"
    try:
        text = text.encode(encoding, "indep.spell_out").decode(encoding)
        print(text, end=end, file=stream, flush=True)
    except OSError as error:
        closed = error.errno == errno.EINVAL and sys.platform == "win32"
        if not (closed or isinstance(error, BrokenPipeError)):
            raise
        # The reader has what it wanted. Python would flush again at exit, and complain.
        with open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), stream.fileno())
        return False
    return True


def show_pieces(pieces: Iterable[str]) -> None:
    """Print each piece as it comes, for as long as anyone reads."""
    watched = sys.stdout is None or sys.stdout.isatty()  # then they are their own progress
    for piece in pieces if watched else track(pieces, "writing"):
        if not show(piece, sys.stdout, end=""):
            break


def show_verdict(text: str, holds: bool | None) -> None:
    colour = _COLOURS[holds] if _turn_on_colour() else ""
    show(text, sys.stdout, colour)


def _turn_on_colour() -> bool:
    """False where colour is not wanted, or would not show."""
    if os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return False
    if not (sys.stdout and sys.stdout.isatty()):
        return False
    if sys.platform == "win32":  # whose console prints the codes until it is told otherwise
        import colorama

        colorama.just_fix_windows_console()
    return True


def show_message(message: str) -> None:
    show(f"indep: {message}", sys.stderr)
