"""`Figure`: a finished drawing, in any format."""

import io
import os
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from indep.errors import IndepError, UnknownNameError
from indep.figures import fonts, lettering
from indep.figures.frames import SIGNATURE, numbered, signed_png, stale
from indep.figures.marks import Picture
from indep.figures.writers import dot, svg, tikz
from indep.io.files import FilePath, write_files
from indep.io.graphviz import render

if TYPE_CHECKING:
    import pydot

FORMATS = ("svg", "pdf", "png", "dot", "gv", "tex", "tikz")
WAYS = ("one", "sheet", "files", "pages", "overlays")
DPI = 192
MAX_PIXELS = 40_000_000
MAX_SIDE = 32_000  # in pixels; cairo draws nothing larger


class Figure:
    """One picture, and for a sequence also its `frames`. Made by `draw`.

    It shows itself in a notebook. If `paged`, a PDF has a page for each frame by default.
    Pictures are composed when they are first needed.
    """

    tikz_preamble = tikz.PREAMBLE

    def __init__(
        self,
        picture: Callable[[], Picture],
        theme: str,
        frames: Callable[[], Sequence[Picture]] | None = None,
        sheet: Callable[[], Picture] | None = None,
        paged: bool = False,
    ):
        self._picture, self._frames, self._sheet = picture, frames, sheet
        self.theme, self._paged = theme, paged

    @cached_property
    def picture(self) -> Picture:
        """The marks that every format draws."""
        return self._picture()

    @cached_property
    def frames(self) -> tuple["Figure", ...]:
        """The steps of a sequence, a trail or a card, on one canvas; or else the figure alone."""
        if self._frames is None:
            return (self,)
        return tuple(self._of(picture) for picture in self._frames())

    def _of(self, picture: Picture) -> "Figure":
        return Figure(lambda: picture, self.theme)

    def sheet(self) -> "Figure":
        """All the frames side by side."""
        return Figure(self._sheet, self.theme) if self._sheet else self

    @property
    def svg(self) -> str:
        """An `<svg>` element, which serves as a file and inside HTML."""
        return svg.to_svg(self.picture, self.theme)

    @property
    def tikz(self) -> str:
        """A `tikzpicture`, for a document with `tikz_preamble`."""
        return tikz.to_tikz([self.picture], self.theme)

    @property
    def overlays(self) -> str:
        """A `tikzpicture` for beamer, with one overlay for each frame."""
        return tikz.to_tikz([frame.picture for frame in self.frames], self.theme)

    @property
    def dot(self) -> str:
        """DOT with every position pinned."""
        return str(self.to_graphviz().source)

    def to_graphviz(self) -> Any:
        """The figure as a `graphviz.Digraph`."""
        return dot.to_graphviz(self.picture, self.theme)

    def to_pydot(self) -> "pydot.Dot":
        import pydot

        graphs = pydot.graph_from_dot_data(self.dot)
        assert graphs
        return graphs[0]

    def render(self, format: str) -> bytes:
        """The content of a file of one picture, by its extension."""
        if format == "png":
            return self._png()
        if format == "pdf":
            return _pdf([self])
        if format not in FORMATS:
            raise UnknownNameError.among(format, FORMATS, "figure format")
        if format == "tex":
            return tikz.standalone(self.tikz).encode()
        if format == "tikz":
            return tikz.to_input(self.tikz).encode()
        return (self.svg if format == "svg" else self.dot).encode()

    def _painted(self, format: str, dpi: float) -> bytes:
        fonts.require_fonts("".join(lettering.as_string(t.phrase) for t in self.picture.texts))
        return render(self.dot, format, dpi)

    def _png(self) -> bytes:
        width, height = self.picture.width, self.picture.height
        fitting = min((MAX_PIXELS / width / height) ** 0.5, MAX_SIDE / max(width, height))
        dpi = min(DPI, 72 * fitting)
        return signed_png(self._painted("png", dpi), dpi / (self.picture.scale or 1))

    def save(self, path: FilePath, frames: str | None = None) -> list[str]:
        """Write the figure in the format of the extension, and return the names of the files.

        `.tex` is a whole document and `.tikz` a snippet. `frames` says what becomes of a sequence:
        `one` picture, a `sheet` of panels, numbered `files`, the `pages` of a PDF, or beamer
        `overlays`. The default is `pages` for a sequence in a PDF, and else `one`. Numbered files
        are written all or none, and those of a longer run before are removed.
        """
        path = os.fspath(path)
        format = os.path.splitext(path)[1][1:].lower()
        way = _way(path, format, frames or ("pages" if format == "pdf" and self._paged else "one"))
        if way == "files":
            files = zip(numbered(path, len(self.frames)), self.frames, strict=True)
            contents = {name: frame.render(format) for name, frame in files}
        elif way == "pages":
            contents = {path: _pdf(self.frames)}
        elif way == "overlays" and format == "tikz":
            contents = {path: tikz.to_input(self.overlays).encode()}
        elif way == "overlays":
            slide = tikz.beamer(self.overlays, self.frames[0].picture, self.theme)
            contents = {path: slide.encode()}
        else:
            contents = {path: (self.sheet() if way == "sheet" else self).render(format)}
        write_files(contents, list(stale(path, contents)) if way == "files" else ())
        return list(contents)

    def _repr_svg_(self) -> str:
        return self.svg

    def __repr__(self) -> str:
        return f"<Figure: {self.picture.title or 'a graph'}>"


def _way(path: str, format: str, frames: str) -> str:
    if format not in FORMATS:
        endings = ", ".join(f".{format}" for format in FORMATS if format != "gv")
        raise IndepError(
            f"can't tell a figure's format from {path!r}; end it with one of {endings}"
        )
    if frames not in WAYS:
        raise IndepError(f"frames must be one of {', '.join(WAYS)}, not {frames!r}")
    needs = {"pages": ["pdf"], "overlays": ["tex", "tikz"]}.get(frames, [format])
    if format not in needs:
        raise IndepError(f"{frames} need a .{' or .'.join(needs)} file, not {path!r}")
    return frames


def _pdf(figures: Sequence[Figure]) -> bytes:
    """A page for each, without the date that would make each run's file differ."""
    from pypdf import PdfWriter

    writer, whole = PdfWriter(), io.BytesIO()
    for figure in figures:
        writer.append(io.BytesIO(figure._painted("pdf", 72)))
        if figure.picture.scale:
            writer.pages[-1].scale_by(figure.picture.scale)
    writer.add_metadata({"/Creator": SIGNATURE})
    writer.write(whole)
    return whole.getvalue()
