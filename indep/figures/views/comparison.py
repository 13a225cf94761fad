"""A learned graph beside the true one, with the edges that differ."""

from indep.figures.scene import Scene, View
from indep.figures.views.graphs import build_view
from indep.structure.comparison import Comparison


@build_view.register
def _comparison(result: Comparison) -> View:
    true, learned = result.drawn
    titles = ("True" if true is result.true else "True, on the observed nodes", "Learned")
    left, right = Scene(true, titles[0]), Scene(learned, titles[1])
    left.edge_looks = dict.fromkeys(result.missing, ("missing",))
    right.edge_looks = dict.fromkeys(result.extra, ("extra",))
    for before, after in result.reoriented:
        left.edge_looks[before] = right.edge_looks[after] = ("reoriented",)
    ends = [node for edge in (*left.edge_looks, *right.edge_looks) for node in edge[::2]]
    left.focus = right.focus = ends or None
    found = {"missing": result.missing, "extra": result.extra, "reoriented": result.reoriented}
    return View(
        [left, right],
        f"Structural Hamming distance {result.shd:,}",
        "the differences lie within one equivalence class"
        if result.shd and result.equivalent
        else "",
        shared=true,
        extra_edges=result.extra,
        legend={style: f"{len(edges):,} {style}" for style, edges in found.items() if edges},
        columns=2,
        description=result.headline(),
    )
