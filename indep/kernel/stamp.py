"""A checksum of the kernel's source, which the build records in the compiled copy."""

import os
import zlib


def source_stamp() -> int:
    """The checksum of `search.py` and `search.pxd` as they are now."""
    stamp = 0
    for name in ("search.py", "search.pxd"):
        with open(os.path.join(os.path.dirname(__file__), name), "rb") as source:
            stamp = zlib.crc32(source.read(), stamp)
    return stamp
