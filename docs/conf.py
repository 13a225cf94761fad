"""The manual as a searchable site: `sphinx-build -W -c docs . build/site`, from the root.

The README is the front page, and its links give the order of the pages.
"""

import re
from pathlib import Path

import indep
from indep.cli.command import COMMANDS
from indep.cli.main import load_commands, parser_for

project = html_title = "indep"
release = indep.__version__
root_doc = "README"
include_patterns = ["README.md", "CHANGELOG.md", "docs/*", "figures/README.md"]
exclude_patterns = ["docs/__pycache__"]
extensions = ["myst_nb", "sphinx.ext.autodoc"]
html_theme = "furo"
html_show_copyright = html_copy_source = False
default_role = "literal"  # docstrings mark code as Markdown does
autodoc_member_order = "bysource"
autodoc_typehints = "none"
add_module_names = False
toc_object_entries_show_parents = "hide"
myst_enable_extensions = ["dollarmath", "html_image"]
myst_heading_anchors = 4
nb_execution_mode = "off"  # the tests run the tutorial


def _contents(root: Path, readme: str) -> str:
    linked = re.findall(r"\]\(([^)#:]+\.(?:md|ipynb))", readme.rpartition("## Manual")[2])
    others = sorted(path for pattern in include_patterns for path in root.glob(pattern))
    pages = [*linked, *(path.relative_to(root).as_posix() for path in others)]
    shown = [p for p in pages if p.endswith((".md", ".ipynb", ".rst")) and p != "README.md"]
    return "\n```{toctree}\n:hidden:\n\n" + "\n".join(dict.fromkeys(shown)) + "\n```\n"


def _commands() -> str:
    load_commands()
    helps = (
        f"### {name}\n\n```text\n{parser_for(c).format_help()}```" for name, c in COMMANDS.items()
    )
    return "\n## Every command\n\n" + "\n\n".join(helps) + "\n"


def _extend(app, page, source):
    if page == root_doc:
        source[0] += _contents(Path(app.srcdir), source[0])
    elif page == "docs/command-line":
        source[0] += _commands()


def _add_index(app, error):
    if not error and app.builder.format == "html":
        (app.outdir / "index.html").write_bytes((app.outdir / "README.html").read_bytes())


def setup(app):
    app.connect("source-read", _extend)
    app.connect("build-finished", _add_index)
