"""Attributes that a format has no place for, such as `plate`, packed into one text.

It is spelled as the query of a URL, `fixed&plate=N`, which needs no escapes in any format.
"""

from collections.abc import Collection, Hashable, Mapping
from urllib.parse import parse_qsl, quote_plus

from indep.core.arrows import Declarations

KEY = "attributes"


def packed(said: Mapping[str, str], besides: Collection[str] = ()) -> str:
    """All but the label, the position and those `besides`."""
    return "&".join(
        quote_plus(key) + f"={quote_plus(text)}" * bool(text)
        for key, text in said.items()
        if key not in ("label", "pos", *besides)
    )


def unpacked(text: str) -> dict[str, str]:
    return dict(parse_qsl(text, keep_blank_values=True))


def restore(found: Declarations, node: Hashable, data: Mapping[str, object]) -> None:
    """Give a node the attributes that are packed in its data."""
    if isinstance(text := data.get(KEY), str) and (said := unpacked(text)):
        found.attributes.setdefault(node, {}).update(said)
