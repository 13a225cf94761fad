"""Distributions in numbers: tables, networks and Gaussians, with exact inference and sampling."""

from indep.numeric.bayes_net import BayesNet
from indep.numeric.factor import Factor
from indep.numeric.markov_net import MarkovNet

__all__ = ["BayesNet", "Factor", "MarkovNet"]
