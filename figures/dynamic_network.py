"""A dynamic network of four variables, unrolled over three times."""

import indep

car = """
    weather[t-1] -> weather[t]; weather[t-1] -> speed[t]; speed[t-1] -> speed[t]
    speed[t-1] -> place[t]; place[t-1] -> place[t] -> reading[t]
"""
indep.draw(indep.unroll(car, 3)).save("dynamic_network.svg")
