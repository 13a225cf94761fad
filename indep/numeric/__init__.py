"""Distributions in numbers: tables, networks and Gaussians, with exact inference and sampling."""

from indep.numeric.bayes_net import BayesNet
from indep.numeric.factor import Factor
from indep.numeric.gaussian import Gaussian
from indep.numeric.markov_net import MarkovNet
from indep.numeric.parameters import random_model
from indep.numeric.reasoning import Reasoning, explain_query

__all__ = [
    "BayesNet",
    "Factor",
    "Gaussian",
    "MarkovNet",
    "Reasoning",
    "explain_query",
    "random_model",
]
