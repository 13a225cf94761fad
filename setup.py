"""What depends on the machine: the compiled kernel and pygraphviz. See pyproject.toml too."""

import re
import runpy
import tomllib
from pathlib import Path

from Cython.Build import cythonize
from packaging.tags import sys_tags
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

# pygraphviz brings Graphviz in its wheels. Elsewhere it would fail to build, and the system's
# Graphviz serves. No environment marker tells Alpine or a free-threaded Python from the rest.
WHEELS = r"manylinux_2_28_(x86_64|aarch64)|macosx_11_0_(x86_64|arm64)|win_amd64"
has_wheel = any(tag.abi == "abi3" and re.fullmatch(WHEELS, tag.platform) for tag in sys_tags())
groups = tomllib.loads(Path("pyproject.toml").read_text("utf-8"))["dependency-groups"]

setup(
    ext_modules=[kernel],
    install_requires=groups["runtime"] + (groups["graphviz"] if has_wheel else []),
)
