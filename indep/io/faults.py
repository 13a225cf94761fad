"""How every reader says what is wrong: the file, the line and the cause."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from indep.errors import IndepError, ParseError


def fault(line: int, cause: object) -> ParseError:
    return ParseError(f"line {line}: {cause}")


def shown(text: str) -> str:
    """A piece of a file, short enough for a message."""
    text = text.strip()
    return repr(text if len(text) <= 40 else text[:40] + "…")


@contextmanager
def naming(source: object) -> Iterator[None]:
    """Put the file's name before any error that is raised inside."""
    try:
        yield
    except IndepError as error:
        if not source:
            raise
        joint = ", " if str(error).startswith("line ") else ": "
        raise type(error)(f"{source}{joint}{error}") from None


class Lines:
    """The line numbers of offsets that come in rising order, in one pass over the text."""

    def __init__(self, text: str):
        self.text, self.offset, self.line = text, 0, 1

    def at(self, offset: int) -> int:
        self.line += self.text.count("\n", self.offset, offset)
        self.offset = offset
        return self.line


def check_printable(texts: Iterable[str], format_name: str) -> None:
    """Refuse control characters, but for line feeds and tabs, where a format has no escapes."""
    for text in texts:
        if re.search("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]", text):
            raise IndepError(f"{format_name} can't hold the control character in {shown(text)}")
