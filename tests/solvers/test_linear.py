"""Each linear method against its plain twin, cvxpy and LIBSVM."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn import svm

from svmlib import qp
from svmlib.solvers import dual_coordinate_descent as plain
from svmlib.solvers import problem as problems
from svmlib.solvers.interior_point import interior_point
from svmlib.solvers.linear import (
    descent,
    interior,
    newton,
    solve_linear,
)
from svmlib.solvers.linear.certify import certify
from svmlib.solvers.linear.design import Design
from svmlib.solvers.linear.neighbours import Neighbours
from svmlib.solvers.problem import with_squared_loss
from svmlib.solvers.support.tuning import Tuning

C = 0.3
NO_ROTATION = Tuning(rotation_work=0)


def data(m=60, d=4, seed=0):
    rng = np.random.default_rng(seed)
    X = (rng.normal(size=(m, d)) + 0.3) * (rng.random((m, d)) < 0.7)
    X[:, 0] = 3 + rng.normal(size=m)
    t = X @ rng.normal(size=d) + rng.normal(size=m)
    return X, np.where(t > np.quantile(t, 0.6), 1.0, -1.0), t


def formulation(name, y, t):
    costs = C * (1 + np.arange(len(y)) % 3)
    hinge = problems.classification(y, costs)
    tube = problems.regression(t, costs, 0.2)
    return {
        "hinge": hinge,
        "no intercept": replace(hinge, groups=()),
        "squared": with_squared_loss(hinge),
        "tube": tube,
        "squared tube": with_squared_loss(tube),
        "nu": problems.nu_classification(y, costs, 0.6),
        "one class": problems.one_class(costs, 0.3),
    }[name]


NAMES = [
    "hinge",
    "no intercept",
    "squared",
    "tube",
    "squared tube",
    "nu",
    "one class",
]


def first_within(solutions, tol):
    return next(s for s in solutions if s.certificate.error <= tol)


def test_the_plain_solvers_agree_with_cvxpy():
    X, y, _ = data(30)
    X[:, 0] -= 2.5
    w, b, _ = qp.soft_margin_primal(X, y, C)
    for solver in plain.method_of_multipliers, interior_point:
        _, found_w, found_b = solver(X, y, C, tol=1e-7)
        assert np.allclose([*found_w, found_b], [*w, b], atol=1e-4)


@pytest.mark.parametrize("squared", [False, True])
def test_tuned_descent_agrees_with_plain_descent(squared):
    X, y, _ = data()
    X[5] = 0
    problem = replace(problems.classification(y, np.full(60, C)), groups=())
    problem = with_squared_loss(problem) if squared else problem
    found = first_within(descent.descend(Design(X, problem), 1e-9, 1e8), 1e-9)
    alpha, w = plain.dual_coordinate_descent(X, y, C, squared, tol=1e-9)
    assert np.allclose(found.w, w, atol=1e-7)
    assert np.allclose(found.a, alpha * y, atol=1e-6)


@given(seed=st.integers(0, 10**6), cost=st.sampled_from([0.01, 1, 100]))
def test_tuned_interior_point_agrees_with_the_plain_one(seed, cost):
    X, y, _ = data(30, 3, seed)
    design = Design(X, problems.classification(y, np.full(30, cost)))
    found = first_within(interior.interior_point(design, 1e-10), 1e-10)
    _, w, _ = interior_point(X, y, cost, tol=1e-9)
    # The objective exceeds its minimum by at least |w - w*|^2 / 2.
    assert np.sum((found.w - w) ** 2) <= 3e-9 * found.certificate.primal


@pytest.mark.parametrize("store", [np.array, sparse.csr_array])
@pytest.mark.parametrize("name", NAMES)
def test_every_method_solves_every_formulation(name, store):
    X, y, t = data()
    problem, tol = formulation(name, y, t), 1e-7
    exact = solve_linear(X, problem, 1e-10)
    design = Design(store(X), problem, Tuning(dominant_columns=2))
    start = next(descent.descend(design, tol, 0))
    methods = [
        descent.descend(design, tol, 1e8),
        newton.newton_cg(design, tol, start, 1e8),
        interior.interior_point_cg(design, tol),
    ]
    if not problem.learns_margin:
        methods.append(newton.newton_direct(design, tol, tol))
    for found in (first_within(method, tol) for method in methods):
        assert np.allclose(found.w, exact.w, atol=1e-3)
        assert np.allclose(found.intercepts, exact.intercepts, atol=1e-3)
        assert np.array_equal(found.a != 0, exact.a != 0)
        for group in problem.groups:
            total = problem.start[group].sum()
            assert found.a[group].sum() == pytest.approx(total, abs=1e-12)


def test_nu_and_one_class_agree_with_libsvm():
    X, y, _ = data()
    ones, options = np.ones(60), {"kernel": "linear", "nu": 0.61, "tol": 1e-9}
    found = solve_linear(X, problems.one_class(ones, 0.61), 1e-3)
    peer = svm.OneClassSVM(**options).fit(X)
    assert np.allclose(found.w, peer.coef_, rtol=1e-4)
    assert np.allclose(found.intercepts, peer.intercept_, rtol=1e-4)
    found = solve_linear(X, problems.nu_classification(y, ones, 0.61), 1e-3)
    rho = (found.intercepts[0] - found.intercepts[1]) / 2
    peer = svm.NuSVC(**options).fit(X, y)
    assert np.allclose(found.w / rho, peer.coef_, atol=1e-4)


@pytest.mark.parametrize("seed", range(5))
def test_one_class_far_from_the_origin_is_not_taken_for_zero(seed):
    X = data(seed=seed)[0] + [0, 1e8, 3e7, 0]
    found = solve_linear(X, problems.one_class(np.ones(60), 0.31), 1e-3)
    assert found.certificate.error <= 1e-3
    assert np.allclose(found.w[1:3], 0.31 * 60 * np.array([1e8, 3e7]))


def test_an_optimum_of_zero_is_certified():
    X, _, _ = data()
    problem = problems.one_class(np.ones(60), 0.2)
    found = solve_linear(X - X.mean(axis=0), problem, 1e-8)
    assert not found.w.any() and found.certificate.error == 0


@pytest.mark.parametrize("store", [np.array, sparse.csr_array])
@pytest.mark.parametrize("m", [40, 150])
def test_both_ways_of_compressing_wide_data_agree(store, m):
    X, y, _ = data(m, 3 * m)
    X[:, :5] *= 1e6
    X[1], y[1] = X[0], -y[0]
    problem = problems.classification(y, np.full(m, C))
    rotated = solve_linear(store(X), problem, 1e-8)
    factorised = solve_linear(store(X), problem, 1e-8, tuning=NO_ROTATION)
    assert factorised.methods[-1] == rotated.methods[-1] == "interior point"
    assert factorised.certificate.error <= 1e-8
    assert np.allclose(X @ factorised.w, X @ rotated.w, atol=1e-3)


@pytest.mark.parametrize("shape", [(600, 300), (300, 900)])
def test_unscaled_sparse_data_needs_no_dense_system(shape):
    rng = np.random.default_rng(0)
    X = rng.normal(size=shape) * (rng.random(shape) < 0.03)
    y = np.where(X.sum(axis=1) + rng.normal(size=len(X)) > 0, 1.0, -1.0)
    X = sparse.csr_array(X * 10 ** rng.uniform(-4, 4, shape[1]))
    problem = problems.classification(y, np.ones(len(y)))
    found = solve_linear(X, problem, 1e-3, tuning=Tuning(system_size=250))
    assert "interior point" not in found.methods
    loss = np.maximum(0, 1 - y * (X @ found.w + found.intercepts)).sum()
    dual = y @ found.a - np.sum((found.a @ X) ** 2) / 2
    assert dual <= found.w @ found.w / 2 + loss <= dual / (1 - 1e-3)


def documents(m=300, d=1500):
    """Term counts, with copies and near copies of the other label."""
    rng = np.random.default_rng(0)
    X = rng.poisson(8 / np.arange(2, d + 2), size=(m, d)).astype(float)
    y = np.where(X @ rng.normal(size=d) > 0, 1.0, -1.0)
    X[:20], y[:20] = X[20:40], -y[20:40]
    X[np.arange(10), rng.integers(d, size=10)] += 1
    return X, y


@pytest.mark.parametrize("cost", [1e-6, 1.0, 1e6])
@pytest.mark.parametrize("kind", ["counts", "timestamp", "scaled"])
def test_iterating_matches_factorising_on_text(kind, cost):
    X, y = documents()
    rng = np.random.default_rng(1)
    if kind == "timestamp":
        X[:, -2:] = rng.random((len(y), 2)) * [3e7, 500] + [1.7e9, 0]
    if kind == "scaled":
        X *= 10 ** rng.uniform(-3, 3, X.shape[1])
    X = sparse.csr_array(X)
    problem = problems.classification(y, np.full(len(y), cost))
    path = interior.interior_point_cg(
        Design(X, problem, Tuning(dominant_columns=30)), 1e-3
    )
    found, exact = first_within(path, 1e-3), solve_linear(X, problem, 1e-3)
    loss = np.maximum(0, 1 - y * (X @ found.w + found.intercepts)).sum()
    primal = found.w @ found.w / 2 + cost * loss
    assert primal == pytest.approx(exact.certificate.dual, rel=2e-3)


def test_neighbours_whiten_near_copies():
    X = sparse.csr_array(documents()[0][:, 100:])
    ridge = np.full(300, 1e-6)
    W = Neighbours(X, ridge).whitener(ridge).toarray()
    matrix = (X @ X.T).toarray() + np.diag(ridge)
    assert np.linalg.cond(W @ matrix @ W.T) < 100
    assert np.linalg.cond(matrix) > 1e6


def test_wide_data_whose_columns_are_mostly_empty():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(200, 80)) * (rng.random((200, 80)) < 0.05)
    X[:, 3], X[:, 7] = rng.normal(size=(2, 200)) * [[1], [9]] + 50
    problem = problems.classification(np.sign(X[:, 3] - 50), np.ones(200))
    padded = sparse.csr_array(np.pad(X, [(0, 0), (0, 200)]))
    design = Design(padded, problem, NO_ROTATION)
    found = first_within(interior.interior_point(design, 1e-8), 1e-8)
    assert np.allclose(found.w[:80], solve_linear(X, problem, 1e-8).w)


def test_the_plain_solvers_name_bad_input():
    X, y, _ = data()
    for solver in plain.method_of_multipliers, interior_point:
        with pytest.raises(ValueError, match="one class"):
            solver(X, np.ones(60), C)
        with pytest.raises(ValueError, match="C must be positive"):
            solver(X, y, 0.0)
    with pytest.raises(ValueError, match="LinearSVC"):
        interior_point(np.eye(2, 2001), y[:2] * 0 + [1, -1], C)


@pytest.mark.parametrize("name", ["hinge", "no intercept", "squared", "tube"])
def test_descent_settles_long_rows_repeated_with_other_labels(name):
    rng = np.random.default_rng(0)
    X = sparse.random_array((40, 300), density=0.1, rng=rng).toarray() * 100
    X, y = np.vstack([X, X[:5], X[:2]]), rng.choice([-1.0, 1.0], 40)
    y = np.r_[y, -y[:5], y[:2]]
    design = Design(sparse.csr_array(X), formulation(name, y, 3 * y))
    # One multiplier at a time, each copy would need some 15,000 sweeps.
    path = descent.descend(design, 1e-6, budget=2000 * design.one_pass)
    found = first_within(path, 1e-6)
    exact = first_within(interior.interior_point(design, 1e-6), 1e-6)
    assert np.allclose(X @ found.w, X @ exact.w, atol=1e-4)


def test_a_small_w_beside_a_huge_column_is_not_taken_for_zero():
    X, a = np.array([[1e13, 1], [-1e13, 1]]), np.ones(2)
    design = Design(X, problems.one_class(np.ones(2), nu=1))
    proof = certify(design, a, a @ X, tol=1e-3, steps=0).certificate
    assert (proof.primal, proof.dual) == pytest.approx((-2, -2))
