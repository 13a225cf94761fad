"""A Kalman filter with controls, in mathematical labels."""

import indep

model = r"""
    u[t] -> x[t]; x[t-1] -> x[t] -> y[t]
    u[t] [observed, label="$\mathbf{u}_t$"]; y[t] [observed, label="$\mathbf{y}_t$"]
    x[t] [label="$\mathbf{x}_t$"]
"""
indep.draw(model).save("kalman_filter.svg")
