"""The numbered files of a sequence, and those that a longer run left behind."""

import os
import zlib
from collections.abc import Collection, Iterator
from pathlib import Path

from indep.errors import IndepError

SIGNATURE = "indep figure"
_SIGNATURES = (SIGNATURE.encode(), b"indep\\040figure", b'class="indep"', b"indep ink")
_PNG_HEADER = 33  # bytes


def numbered(path: str, count: int, digits: int = 0) -> list[str]:
    stem, extension = os.path.splitext(path)
    return [f"{stem}-{k:0{digits or len(str(count))}}{extension}" for k in range(1, count + 1)]


def stale(path: str, written: Collection[str]) -> Iterator[str]:
    """The files that are numbered on from 1 under this name, and would pass for frames of it."""
    for digits in (1, 2, 3):
        for name in numbered(path, 10**digits - 1, digits):
            if name in written:
                continue
            if not os.path.isfile(name):
                break
            if not _is_figure(name):
                raise IndepError(
                    f"{name} would pass for a frame, but it is not a figure that may be removed; "
                    "move it, or give the frames another name"
                )
            yield name


def _is_figure(name: str) -> bool:
    try:
        content = Path(name).read_bytes()
    except OSError:
        return False
    return any(signature in content for signature in _SIGNATURES)


def signed_png(png: bytes, dpi: float) -> bytes:
    """With the signature, and the resolution that gives it its size in a document."""
    per_metre = round(dpi / 0.0254 + 0.5).to_bytes(4)
    chunks = (b"tEXtSoftware\0" + SIGNATURE.encode(), b"pHYs" + 2 * per_metre + b"\1")
    added = b"".join((len(c) - 4).to_bytes(4) + c + zlib.crc32(c).to_bytes(4) for c in chunks)
    return png[:_PNG_HEADER] + added + png[_PNG_HEADER:]
