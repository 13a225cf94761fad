"""Rebuild the gallery and its index: `python figures/build.py`."""

import runpy
from contextlib import chdir
from pathlib import Path

HERE = Path(__file__).resolve().parent
COURSE = {
    "Bayesian networks": "student burglary asia factor_graph",
    "Model diagrams": (
        "mathematics regression mixture nested_plates crossed_plates autoencoder path_diagram rows"
    ),
    "Time and copies": "hidden_markov kalman_filter dynamic_network past_and_future topic_question",
    "Reasoning": "explaining_away traffic or_gate coins",
    "D-separation": (
        "junctions active_trail blocked_trail blood_type all_trails reachable blanket "
        "separator hidden_variables"
    ),
    "Bayes-ball": "bayes_ball_rules bayes_ball bayes_ball_moves",
    "Markov networks": (
        "separation escape markov_properties cliques potentials twin_factors denoising restoration"
    ),
    "Where the properties part": "xor pairwise_not_local local_not_global moussouris",
    "From one graph to another": (
        "moralization moral_ancestral_graph triangulation equivalence_class not_equivalent"
    ),
    "Causes": "adjustment epidemiology controls selection feedback",
    "Learned graphs and data": "pag comparison audit",
    "Sizes": "folded_trail",
    "Themes": "dark greyscale",
}
OPENING = """# Gallery

The figures of a course on graphical models. Each is the untouched output of the short script beside
it; change the extension there for PDF, PNG or TikZ. [Figures](../docs/figures.md) has the options.
`python figures/build.py` rebuilds the figures and this page. [deck.tex](deck/deck.tex) is a whole
beamer deck.
"""


def build(folder: Path) -> None:
    """Run every script in `folder`, and write the index there."""
    parts = [OPENING]
    with chdir(folder):
        for section, names in COURSE.items():
            parts.append(f"## {section}\n")
            for name in names.split():
                about = runpy.run_path(str(HERE / f"{name}.py"))["__doc__"]
                parts.append(f"{about} [{name}.py]({name}.py)\n\n![{about}]({name}.svg)\n")
        Path("README.md").write_text("\n".join(parts), encoding="utf-8", newline="\n")


if __name__ == "__main__":
    build(HERE)
