"""Labels between `$` signs."""

import indep

graph = r"""
    "$\mathbf{x}_n$" -> "$\hat{y}$" <- "$x_i^{(t)}$"; "$\varphi_k$" -> "$y_{1:T}$"
    "$\hat{y}$" -> "$y_{1:T}$" [label="$\frac{1}{2}\bar\beta$"]
"""
indep.draw(graph, title=r"A model of $p(y \mid \mathbf{x}, \hat\theta)$").save("mathematics.svg")
