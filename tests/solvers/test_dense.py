"""The first try at small problems, and the certificate that judges it."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import svm
from sklearn.datasets import load_breast_cancer, load_digits

from svmlib import SVC, NuSVC, kernels, optimality
from svmlib.solvers import problem
from svmlib.solvers.certificate import certified
from svmlib.solvers.gram import Gram
from svmlib.solvers.kernel import solve_kernel
from svmlib.solvers.kernel.dense import solve_dense
from svmlib.solvers.support.tuning import Tuning


@given(
    seed=st.integers(0, 10**6),
    kind=st.sampled_from(["classification", "regression", "nu", "one"]),
)
def test_it_agrees_with_the_careful_solver(seed, kind):
    rng = np.random.default_rng(seed)
    X, rows = rng.normal(size=(600, 3)), rng.permutation(600)[:80]
    signal, C = X[rows, 0] + rng.normal(size=80) / 2, rng.uniform(1, 3, 80)
    dual = {
        "classification": problem.classification(np.sign(signal), C),
        "regression": problem.regression(signal, C, 0.2),
        "nu": problem.nu_classification(np.sign(signal), C, 0.5),
        "one": problem.one_class(C, 0.3),
    }[kind]
    gram = Gram(kernels.RBF(0.4), X)
    found = solve_dense(gram.subset(rows), dual, 1e-9, 1e-9)
    careful = solve_kernel(gram.subset(rows), dual, 1e-9)
    assert found.certificate.dual == pytest.approx(careful.certificate.dual)
    np.testing.assert_allclose(found.scores, careful.scores, atol=1e-6)


@pytest.mark.parametrize("kernel", ["rbf", "poly", "linear"])
def test_ten_classes_need_nothing_more_and_match_libsvm(kernel):
    X, y = (part[:300] for part in load_digits(return_X_y=True))
    options = {"kernel": kernel, "gamma": 0.1, "C": 2}
    options["decision_function_shape"] = "ovo"
    model = SVC(**options).fit(X / 16, y)
    assert model._methods == {"dense"}
    theirs = svm.SVC(tol=1e-9, **options).fit(X / 16, y)
    np.testing.assert_allclose(
        model.decision_function(X / 16),
        theirs.decision_function(X / 16),
        atol=1e-4,
    )


def test_it_declines_what_it_cannot_certify():
    X, y = load_breast_cancer(return_X_y=True)
    dual = problem.classification(2.0 * y - 1, np.ones(len(y)))
    found = solve_dense(Gram(kernels.Linear(), X + 1e6), dual, 1e-3, 1e-3)
    assert found.certificate.error > 1e-3
    assert SVC(kernel="linear").fit(X + 1e6, y)._methods > {"dense"}


@pytest.mark.parametrize("kind", [SVC, NuSVC])
@pytest.mark.parametrize("kernel", ["rbf", "linear"])
def test_pairs_in_groups_agree_with_pairs_one_by_one(kind, kernel):
    X, y = (part[:250] for part in load_digits(return_X_y=True))
    weights = 1 + np.arange(250) % 3
    models = [kind(kernel=kernel, tol=1e-9) for _ in range(2)]
    models[0]._tuning = Tuning(
        shared_samples=120, dense_variables=60, dense_linear_variables=60
    )
    models[1]._tuning = Tuning(dense_variables=0, dense_linear_variables=0)
    for model in models:
        model.set_params(decision_function_shape="ovo").fit(X, y, weights)
    assert (
        models[0]._methods == {"dense"} and "dense" not in models[1]._methods
    )
    scores = [model.decision_function(X) for model in models]
    np.testing.assert_allclose(*scores, atol=1e-6)


@given(seed=st.integers(0, 10**6), pairs=st.integers(1, 12))
def test_no_intercept_beats_the_certificate_s(seed, pairs):
    rng = np.random.default_rng(seed)
    K = kernels.Linear()(rng.integers(-2, 3, size=(2 * pairs, 2)))
    y, C = np.tile([-1.0, 1.0], pairs), 1.5
    alpha = np.repeat(rng.choice([0, 0.3, C], pairs), 2)
    dual, scores = problem.classification(y, C + 0 * y), K @ (alpha * y)
    found = certified(dual, alpha * y, scores, 0 * y)
    at_kinks = [optimality.primal_value(K, y, alpha, b, C) for b in y - scores]
    (b,), proof = found.intercepts, found.certificate
    assert optimality.primal_value(K, y, alpha, b, C) == pytest.approx(
        min(at_kinks)
    )
    assert proof.primal == pytest.approx(min(at_kinks))
    assert proof.dual == pytest.approx(optimality.dual_value(K, y, alpha))
