"""From whatever `Graph` is given, text in any format or an object, to what it declares."""

import os
import re
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from indep.core import arrows
from indep.core.declarations import Declarations
from indep.errors import IndepError, ParseError
from indep.io.faults import fault, naming

if TYPE_CHECKING:
    from indep.io.models.network import Network

# What the parser of arrow text might accept although it is DOT, a table with semicolons, or R.
_PASSES_FOR_ARROWS = re.compile(
    r"(?i)(?>(?:\s+|(?:#|//).*)*)"
    r"""(?:(?:strict\s+)?(?:di)?graph\b[^;<>]*\{|(?>[^\n<>-]*?;\S).*\n"""
    r"""|[\w.]+\s*(?:<-|=)\s*["'][^"'\n]*\n)"""
)


def declarations(source: Any) -> Declarations:
    """What a string, another library's graph or a list of edges declares.

    >>> declarations("[A][B|A]").edges
    [('A', '->', 'B')]
    """
    if not isinstance(source, str):
        from indep.io import objects

        return objects.declarations(source)
    if "." in source and os.path.isfile(source):  # it would pass for one node's name
        raise IndepError(f"{source!r} is a file, not the text of a graph; use indep.read")
    if not _PASSES_FOR_ARROWS.match(source):
        with suppress(ParseError):  # trying is cheaper than telling the format
            if "attributes" not in (found := arrows.parse(source)).options:  # see `extras`
                return found
    return from_text(source)


def from_text(
    content: str | bytes, name: str = "", matrix: str | None = None, kind: str | None = None
) -> Declarations:
    """The graph in the content of the file `name`. `matrix` and `kind` are `read`'s."""
    found = parse(content, name, matrix, kind)
    with naming(name):
        return found if isinstance(found, Declarations) else found.declarations()


def parse(
    content: str | bytes, name: str, matrix: str | None = None, kind: str | None = None
) -> "Declarations | Network":
    """What the reader of the content's format gives."""
    from indep.io import files, formats

    start = content[:4096]
    is_xml = formats.is_xml(start if isinstance(start, bytes) else start.encode(errors="replace"))
    if isinstance(content, bytes) and not is_xml:
        content = files.decode(content, name)
    with naming(name):
        body: Any
        if is_xml:
            from indep.io.markup import tree

            body = tree(content)
            format = next((each for each in formats.FORMATS if each.xml_root == body.tag), None)
            if not format:
                known = ", ".join(each.name for each in formats.FORMATS if each.xml_root)
                raise fault(body.line, f"<{body.tag[:40]}> is not the root of any of {known}")
        else:
            body = str(content).removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
            if "\0" in body and name:
                raise fault(body.count("\n", 0, body.index("\0")) + 1, "this is not UTF-8 text")
            if name and formats.is_blank(body):
                raise IndepError("it is empty, or holds only comments")
            format = formats.format_of(body, name)
        if matrix and format is not formats.SPREADSHEET:
            raise IndepError(f"a matrix's convention was given, but this is {format.name}")
        options = (matrix, kind) if format is formats.SPREADSHEET else ()
        return format.load().parse(body, *options)  # type: ignore[no-any-return]
