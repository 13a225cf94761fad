"""A path diagram, with coefficients on its edges."""

import indep

paths = """
    Stress -> Sleep [label="-0.52"]; Sleep -> Mood [label="0.4"]
    Stress -> Mood [label="-0.08", style=dashed]; Exercise -> Mood [label="0.21"]
    Stress <-> Exercise [label="-0.15"]
"""
indep.draw(paths, direction="right").save("path_diagram.svg")
