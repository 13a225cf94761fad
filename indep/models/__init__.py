"""Distributions in numbers: tables, networks and Gaussians, with exact inference and sampling."""

from indep.models.bayes_net import BayesNet
from indep.models.factor import Factor
from indep.models.gaussian import Gaussian
from indep.models.markov_net import MarkovNet
from indep.models.random_models import random_model
from indep.models.reasoning import Reasoning, explain_query

__all__ = [
    "BayesNet",
    "Factor",
    "Gaussian",
    "MarkovNet",
    "Reasoning",
    "explain_query",
    "random_model",
]
