"""The search kernel: `search.py` as the build compiled it, or else as it is.

A compiled copy is used only if it was made from today's source, so an edit is never hidden by
a stale build. Set `INDEP_KERNEL=python` to ignore it.
"""

import os
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

from indep.kernel.search import HEAD, TAIL, Wiring, is_one
from indep.kernel.stamp import source_stamp

__all__ = ["COMPILED", "HEAD", "TAIL", "Wiring", "is_one"]

COMPILED = False
if os.environ.get("INDEP_KERNEL") != "python" and find_spec("indep.kernel._compiled"):
    _build = import_module("indep.kernel._compiled")
    COMPILED = source_stamp() == _build.STAMP
    if COMPILED and not TYPE_CHECKING:
        Wiring = _build.Wiring
