"""Compile the search kernel where there is a C compiler. All else is in pyproject.toml."""

import runpy
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

KERNEL = Path("indep/kernel")
STAGE_ROOT = Path("build/stage")
STAGE = STAGE_ROOT / KERNEL  # Cython finds the .pxd by the module's full name

# The copy has a name of its own, so it never shadows search.py, and a stamp that tells its age.
stamp = runpy.run_path(str(KERNEL / "stamp.py"))["source_stamp"]()
STAGE.mkdir(parents=True, exist_ok=True)
source = (KERNEL / "search.py").read_bytes() + f"\nSTAMP = {stamp}\n".encode()
(STAGE / "_compiled.py").write_bytes(source)
(STAGE / "_compiled.pxd").write_bytes((KERNEL / "search.pxd").read_bytes())

(kernel,) = cythonize(
    Extension("indep.kernel._compiled", [str(STAGE / "_compiled.py")]),
    include_path=[str(STAGE_ROOT)],
    quiet=True,
    compiler_directives={
        "language_level": 3,
        "annotation_typing": False,
        "infer_types": True,
        "auto_pickle": False,
        "boundscheck": False,
        "wraparound": False,
        "initializedcheck": False,
    },
)
kernel.optional = True
setup(ext_modules=[kernel])
