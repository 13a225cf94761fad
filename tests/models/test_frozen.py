import copy
import json
import pickle

import pytest

import indep
from indep import Gaussian

CHAIN = Gaussian.from_weights({("A", "B"): 2})
MATRIX = [[2, 1], [1, 2]]
GAUSSIANS = [CHAIN, Gaussian(["A", "B"], MATRIX), Gaussian.from_precision(["A", "B"], MATRIX)]
STUDENT = indep.example_model("student")


@pytest.mark.parametrize("model", GAUSSIANS)
@pytest.mark.parametrize("part", ["covariance", "precision", "mean", "loadings"])
def test_the_arrays_of_a_gaussian_are_read_only(model, part):
    getattr(model, part)
    for each in (model, copy.deepcopy(model), pickle.loads(pickle.dumps(model))):
        with pytest.raises(ValueError, match="read-only"):
            getattr(each, part)[0] = 5
        with pytest.raises(AttributeError, match="can't be changed"):
            setattr(each, part, None)


@pytest.mark.parametrize(
    "mapping", [CHAIN.weights, STUDENT.factors, STUDENT.states, STUDENT.factors["G"].states]
)
def test_the_mappings_of_a_model_are_read_only(mapping):
    for change in (lambda: mapping.update(A=1), lambda: mapping.__setitem__("A", 1), mapping.clear):
        with pytest.raises(TypeError, match="read-only"):
            change()
    assert pickle.loads(pickle.dumps(mapping)) == mapping


def test_networks_and_factors_are_frozen_and_still_plain_data():
    for thing in (STUDENT, indep.moralize(STUDENT), STUDENT.joint()):
        with pytest.raises(AttributeError, match="can't be changed"):
            thing.states = {}
        assert pickle.loads(pickle.dumps(thing)) == thing
    assert json.loads(json.dumps(STUDENT.states))["G"] == ["g1", "g2", "g3"]
