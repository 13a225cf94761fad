"""XML as a tree whose elements know their lines. Entities and deep nesting are refused."""

import re
from xml.etree import ElementTree
from xml.parsers import expat

from indep import limits
from indep.core.progress import track
from indep.errors import IndepError
from indep.io.faults import fault

# XML forbids both: space before the declaration, and the declaration as JavaBayes once spelled it.
_BAD_START = re.compile(rb"\A(?:\xef\xbb\xbf)?(?:\s++(?=<\?xml)|\s*+<\?XML[^>\n]*+>)")


class Element(ElementTree.Element):
    """Its tag is in lower case, without the prefix of a namespace."""

    line: int

    def all(self, path: str) -> list["Element"]:
        return self.findall(path)  # type: ignore[return-value]

    def texts(self, path: str) -> list[str]:
        return [(each.text or "").strip() for each in self.findall(path)]

    def one(self, path: str) -> "Element":
        if len(found := self.all(path)) != 1:
            raise fault(self.line, f"<{self.tag}> needs one <{path}>, but has {len(found)}")
        return found[0]

    def need(self, attribute: str) -> str:
        if attribute not in self.attrib:
            raise fault(self.line, f"<{self.tag}> has no {attribute}")
        return self.attrib[attribute]


def tree(content: bytes | str) -> Element:
    """The root. Bytes are decoded as the file's own declaration says."""
    builder = ElementTree.TreeBuilder(element_factory=Element)
    parser = expat.ParserCreate("utf-8" if isinstance(content, str) else None)
    data = content.encode(errors="replace") if isinstance(content, str) else content
    data, depth = _BAD_START.sub(b"", data), 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal depth
        limits.NESTING.check(depth := depth + 1)
        element = builder.start(tag.rpartition(":")[2].lower(), attributes)
        element.line = parser.CurrentLineNumber  # type: ignore[attr-defined]

    def end(tag: str) -> None:
        nonlocal depth
        depth -= 1
        builder.end(tag)

    def entity(name: str, *_: object) -> None:
        raise fault(parser.CurrentLineNumber, f"XML entities are refused, and {name!r} is one")

    parser.buffer_text = True
    parser.specified_attributes = True  # defaults from a DTD could multiply a small file
    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler = builder.data
    parser.EntityDeclHandler = parser.SkippedEntityHandler = entity
    try:
        for offset in track(starts := range(0, len(data), 2**20), "MiB", len(starts)):
            parser.Parse(data[offset : offset + 2**20], False)
        parser.Parse(b"", True)
    except expat.ExpatError as error:
        raise fault(error.lineno, f"bad XML: {expat.ErrorString(error.code)}") from None
    except IndepError:
        raise
    except (LookupError, ValueError) as error:  # an encoding that expat does not have
        raise fault(1, f"{error}; save the file as UTF-8") from None
    return builder.close()  # type: ignore[return-value]
