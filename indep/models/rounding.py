"""How far the numbers of a model can be trusted."""

from typing import Any

import numpy as np

from indep.models.variables import Array

OPERATIONS = 4  # a number has usually been rounded several times before it gets here
DOUBLE = OPERATIONS * float(np.finfo(np.float64).eps)
NEGLIGIBLE = 1e-4  # the most that is put down to rounding without calling the matter undecided
RANK = 1e-12  # a variable with a smaller share of its own is a linear function of others

_DOUBLE_ONLY = 2**29 - 1  # the bits of a double that single precision lacks
_LAST_SINGLE = 15 << 29


def rounding_of(given: Any, values: Array) -> float:
    """The relative error in `values` if they were `given` in less than double precision, else 0."""
    dtype = getattr(given, "dtype", None)
    if not (isinstance(dtype, np.dtype) and dtype.kind == "f" and dtype.itemsize < 8):
        # Single precision still shows in a list or a wider array: as 24 bits and then zeros.
        flat = values.reshape(-1)
        bits = int(np.bitwise_or.reduce(flat.view(np.uint64)))
        if bits & _DOUBLE_ONLY or not bits & _LAST_SINGLE or (flat == np.floor(flat)).all():
            return 0.0
        dtype = np.dtype(np.float32)
    return OPERATIONS * float(np.finfo(dtype).eps)
