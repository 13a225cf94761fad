import json
import pickle

import numpy as np
import pandas as pd
import pytest

from indep import Factor, IndepError, TooLargeError

AB = Factor({"A": ["a0", "a1"], "B": [0, 1, 2]}, [[1, 2, 3], [4, 5, 6]])
CB = Factor({"C": 2, "B": 3}, [[1, 10, 100], [2, 20, 200]])


def test_product_matches_variables_by_name():
    both = AB * CB
    assert both.variables == ("A", "B", "C")
    for (a, b, c), value in both.rows():
        assert value == AB[a, b] * CB[c, b]
    assert both == CB * AB == AB.product(CB)
    assert (np.float64(2) * AB)["a1", 2] == 12


def test_marginalize_sums_out_and_marginal_keeps():
    assert AB.marginalize("A").values.tolist() == [5, 7, 9]
    assert AB.marginal("A").values.tolist() == [6, 15]
    assert AB.marginal(["B", "A"]).values.tolist() == [[1, 4], [2, 5], [3, 6]]
    assert AB.marginalize(["A", "B"]).values == 21


def test_reduce_normalize_and_query():
    assert AB.reduce({"B": "1"}) == Factor({"A": ["a0", "a1"]}, [2, 5])
    assert AB.normalize().normalized and not AB.normalized
    assert AB.query("A", given={"B": 2})["a1"] == pytest.approx(2 / 3)
    assert Factor({"A": 2}, [1e308, 1e308]).normalize().values.tolist() == [0.5, 0.5]


def test_a_tuple_or_zero_is_a_variable_or_a_state():
    odd = Factor({(0, 1): [(1, 2), (3, 4)], 0: 2}, [[1, 2], [3, 4]])
    assert odd.marginal((0, 1))[3, 4] == 7
    assert odd.marginalize(0).variables == ((0, 1),)
    assert set(odd.sample(200)[0, 1]) == {(1, 2), (3, 4)}


def test_from_rows():
    expected = Factor({"A": ["n", "y"], "B": 2}, [[0.25, 0], [0, 0.75]])
    assert Factor.from_rows(["A", "B"], [("y", 1), ("n", 0), ("y", 1), ("y", 1)]) == expected
    assert Factor.from_rows(["A", "B"], [("y", 1, 0.75), ("n", 0, 0.25)]) == expected
    assert Factor.from_rows(["A", "B"], [("y", 1), ("n", 0)], [3, 1]) == expected
    frame = pd.DataFrame({"A": ["y", "n"], "p": [0.75, 0.25], "B": [1, 0]})
    assert Factor.from_frame(frame, "p") == expected
    assert (
        Factor.from_rows(["A", "B"], [{"B": 1, "A": "y"}, {"A": "n", "B": 0}], [3, 1]) == expected
    )
    assert Factor.from_rows("A", ["yes", "no"]).states == {"A": ("no", "yes")}
    assert Factor.from_rows({"A": 3}, [(2,)]).values.tolist() == [0, 0, 1]
    with pytest.raises(IndepError, match="column p holds fractions"):
        Factor.from_frame(frame)


@pytest.mark.parametrize(
    ("build", "cause"),
    [
        (lambda: Factor({"A": 2}, [1, 2, 3]), r"shape \(2,\), not \(3,\)"),
        (lambda: Factor({"A": 2, "B": 3}, np.ones((3, 2))), "shape"),
        (lambda: Factor({"A": 2}, [1, -1]), "holds -1"),
        (lambda: Factor({"A": 2}, [1, np.nan]), "holds nan"),
        (lambda: Factor({"A": 2}, ["x", "y"]), "must be numbers"),
        (lambda: Factor({"A": "ab"}, [1, 1]), "must be a list"),
        (lambda: Factor({"A": [1, 1]}, [1, 1]), "same state twice"),
        (lambda: Factor({"A": []}, []), "no states"),
        (lambda: Factor(["A"], [1, 1]), "must map"),
        (lambda: AB * Factor({"A": ["a1", "a0"]}, [1, 1]), "A has the states"),
        (lambda: AB.reduce({"A": "a2"}), "for A, unknown state 'a2'"),
        (lambda: AB.marginalize("a"), "did you mean 'A'"),
        (lambda: AB["a0"], "one state for each"),
        (lambda: (0 * AB).normalize(), "weight zero"),
        (lambda: Factor.from_rows(["A", "B"], [(0, 0), (1,)]), "row 2 has 1"),
        (lambda: Factor.from_rows(["A"], [(0,), (None,)]), "missing value"),
        (lambda: Factor.from_rows(["A"], [(0, 2), (0, -1)]), "not negative"),
        (lambda: Factor.from_rows(["A"], [(0,)], [np.nan]), "row 1 is missing"),
        (lambda: Factor.from_rows(["A"], [{"B": 0}]), "just the keys A"),
        (lambda: Factor.from_rows(["A"], pd.DataFrame({"A": [0]})), "from_frame"),
        (lambda: Factor({"A": [None, "a"]}, [1, 1]).sample(1), "missing value"),
        (lambda: AB * 1e200 * 1e200, "holds inf"),
        (lambda: Factor.from_energies({"A": 2}, [0, 800]), "between -700 and 700"),
    ],
)
def test_bad_input_names_its_cause(build, cause):
    with pytest.raises(IndepError, match=cause):
        build()


def test_a_table_that_would_not_fit_is_refused():
    with pytest.raises(TooLargeError, match="1,073,741,824 cells"):
        Factor.from_rows(range(30), [[0] * 30, [1] * 30])
    wide = [Factor({name: 2**14}, np.ones(2**14)) for name in "AB"]
    with pytest.raises(TooLargeError):
        wide[0] * wide[1]


def test_values_are_copied_and_frozen():
    values = np.array([1.0, 2.0])
    factor = Factor({"A": 2}, values)
    values[0] = 9
    assert factor[0] == 1
    with pytest.raises(ValueError, match="read-only"):
        factor.values[0] = 9
    assert pickle.loads(pickle.dumps(factor)) == factor


def test_views():
    assert str(AB).splitlines()[:2] == ["A   B  value", "a0  0  1.0000"]
    assert str(Factor({"A": 100}, np.ones(100))).endswith("… and 36 more rows")
    assert str(Factor({"A": 2}, [1e-7, 1 - 1e-7])).split()[2:] == [
        "0",
        "1.000e-07",
        "1",
        "0.9999999",
    ]
    page = Factor({"<i>": ["<script>", "&"]}, [1, 1])._repr_html_()
    assert "<script>" not in page and "&lt;i&gt;" in page and "&lt;script&gt;" in page
    assert json.loads(json.dumps(AB.to_dict()))["values"] == [[1, 2, 3], [4, 5, 6]]
    assert AB.to_pandas()["a1", 2] == 6
