"""What BIF and Hugin files share: comments, quoted text, and blocks in braces.

No pattern backtracks, so that a damaged file is scanned in linear time too.
"""

import re
from collections.abc import Container

from indep.core import words

QUOTED = r'"(?>(?:[^"\\]++|\\[\s\S])*)"'
FLAT = rf'(?>(?:[^{{}}"]++|{QUOTED})*)'  # text up to the next brace

_NAME = re.compile(rf'{QUOTED}|[^\s,|"]++')


def without_comments(text: str, comment: str) -> str:
    """`text` with its line ends, but without what the pattern `comment` matches outside quotes."""
    pattern = f"({QUOTED}?)|{comment}"
    return re.sub(pattern, lambda match: match[1] or " " + "\n" * match[0].count("\n"), text)


def names(text: str, count: int | None = None) -> list[str]:
    """Names between commas or spaces. If `count` says so, those between commas hold spaces."""
    if '"' in text:
        return [words.unquote(name) if name[0] == '"' else name for name in _NAME.findall(text)]
    found = text.replace(",", " ").split()
    if count and len(found) > count == text.count(",") + 1:
        return [name.strip() for name in text.split(",")]
    return found


def family(head: str, declared: Container[str] = ()) -> list[str]:
    """The names in `( child | parents )`, with the child last. Empty if `head` is not that.

    Without quotes, only a `declared` name can hold a space.
    """
    head = head.strip()
    if not (head.startswith("(") and head.endswith(")")):
        return []
    before, bar, after = head[1:-1].partition("|")
    listed = [*map(str.strip, after.split(",") if bar else ()), before.strip()]
    if all(map(declared.__contains__, listed)):
        return listed
    if '"' in head or not bar:
        found = names(head[1:-1])
        return found[1:] + found[:1]
    return names(after) + child if len(child := names(before)) == 1 else []
