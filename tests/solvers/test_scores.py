"""Scores that used float32 stay within their bounds, and hide no loss."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.spatial.distance import cdist

from svmlib import kernels
from svmlib.solvers import problem
from svmlib.solvers.certificate import certified
from svmlib.solvers.gram import Gram
from svmlib.solvers.kernel import active_set, solve_kernel
from svmlib.solvers.kernel.row_cache import RowCache
from svmlib.solvers.kernel.scores import Scores


@given(
    seed=st.integers(0, 10**6),
    d=st.sampled_from([1, 5, 70, 400]),
    density=st.sampled_from([0.05, 1]),
    gamma=st.sampled_from([1e-3, 0.3, 20]),
    offset=st.sampled_from([0, 30]),
)
def test_the_bound_holds_over_several_moves(
    shrunk, seed, d, density, gamma, offset
):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(90, d)) * (rng.random((90, d)) < density) / d**0.5
    X[:30, 0] += offset
    K = np.exp(-gamma * cdist(X, X, "sqeuclidean"))
    gram = Gram(kernels.RBF(gamma), sparse.csr_array(X), tuning=shrunk)
    scores, coef = Scores(gram), np.zeros(90)
    for count, size in (40, 1), (5, 1), (5, 0.01), (5, 1):
        coef = coef.copy()
        coef[rng.permutation(45)[:count] * 2] += rng.normal(0, size, count)
        scores.move(coef, True, None)
        error = np.abs(scores.values - K @ coef)
        assert np.all(error <= scores.bounds + 1e-12)
    assert scores.bounds[1::2].all()
    scores.refine(np.arange(90))
    np.testing.assert_allclose(scores.values, K @ coef, atol=1e-12)


@pytest.mark.parametrize("order", [1, -1])
def test_the_bound_survives_cancellation_and_a_cache_in_any_order(order):
    X = np.random.default_rng(0).normal(size=(50, 100))
    X[1], coef = X[0] + 1e-6, np.r_[1e3, -1e3, np.zeros(48)]
    kernel, everyone = kernels.RBF(0.01), np.arange(50)
    gram = Gram(kernel, X)
    rounded = gram.subset(everyone[::order]).prepared(np.float32)
    cache, scores = RowCache(rounded, 50), Scores(gram)
    cache.times(everyone, np.ones(50))
    scores.move(coef, True, cache)
    error = np.abs(scores.values - kernel(X) @ coef)[2:]
    assert error.max() > 1e-6 and np.all(error <= scores.bounds[2:])


@pytest.mark.parametrize("kind", ["C", "nu", "regression"])
def test_screening_leaves_the_certificate_as_it_was(shrunk, kind):
    rng = np.random.default_rng(0)
    X, ones = rng.normal(size=(300, 12)), np.ones(300)
    y = X[:, 0] + 0.3 * rng.normal(size=300)
    dual = {
        "C": problem.classification(np.sign(y), 30 * ones),
        "nu": problem.nu_classification(np.sign(y), ones, 0.3),
        "regression": problem.regression(y, 30 * ones, 0.5),
    }[kind]
    kernel = kernels.RBF(0.02)
    found = solve_kernel(Gram(kernel, X, tuning=shrunk), dual, 1e-2)
    assert {"screening", "row cache"} <= set(found.methods)
    exact = kernel(X) @ dual.per_sample(found.a)
    assert np.all(
        abs(found.scores - exact)[dual.rows] <= found.rounding + 1e-9
    )
    again = certified(dual, found.a, exact, 0 * exact).certificate
    for name in "primal", "dual", "violation":
        value = getattr(found.certificate, name)
        assert value == pytest.approx(getattr(again, name), abs=1e-8)


def test_a_factorised_basis_leaves_out_dependent_variables():
    X = np.random.default_rng(0).normal(size=(30, 6))
    basis = active_set.empty_basis(X @ X.T, np.array([0, 12, 30]))
    active_set.admit(basis, np.arange(2, 25))
    members = basis.members[: basis.count[0]]
    directions = X[members] - X[basis.anchors[basis.group[members]]]
    R = np.triu(basis.R[:6, :6])
    assert len(members) == 6
    np.testing.assert_allclose(R.T @ R, directions @ directions.T, atol=1e-12)
