"""Linear SVMs, for many rows or many columns."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.base import RegressorMixin

from svmlib.arrays import Array, Matrix, dense
from svmlib.estimators import reporting, validation
from svmlib.estimators.base import SVM, Classifier
from svmlib.estimators.kernel_checks import checked_costs
from svmlib.estimators.result import Result
from svmlib.estimators.svr import middle_of
from svmlib.solvers.certificate import Solution
from svmlib.solvers.linear.design import Design
from svmlib.solvers.linear.l1 import solve_l1
from svmlib.solvers.linear.methods import solve_design
from svmlib.solvers.problem import (
    DualProblem,
    classification,
    regression,
    with_squared_loss,
)
from svmlib.solvers.support.threads import parallel_map

LEAST_PASSES = 4  # in a fit, to judge whether it repays a thread


class _LinearSVM(SVM):
    """What the classifier and the regressor share."""

    _parameter_constraints: dict[str, list[Any]] = {
        "C": validation.POSITIVE,
        "fit_intercept": ["boolean"],
        "tol": validation.POSITIVE,
        "verbose": ["verbose"],
        "dual": ["boolean", *validation.one_of("auto")],
        "intercept_scaling": validation.NON_NEGATIVE,
        "random_state": ["random_state"],
        "max_iter": validation.whole_number(-1),
    }

    def _solve(
        self,
        X: Matrix,
        weights: Array,
        pose: Callable[[Any, Array, Array], DualProblem],
        models: Sequence[Any],
    ) -> Result:
        """Solve ``pose(model, rows, costs)`` for each model, and keep them."""
        costs = checked_costs(self.C, weights)
        rows = costs.nonzero()[0]
        X, costs = X if len(rows) == len(costs) else X[rows], costs[rows]

        def problem_of(model: Any) -> DualProblem:
            problem = pose(model, rows, costs)
            if self.loss.startswith("squared"):
                problem = with_squared_loss(problem)
            groups = problem.groups if self.fit_intercept else ()
            return replace(problem, groups=groups)

        def solve(model: Any) -> Solution:
            design = first
            if model != models[0]:
                design = first.with_labels(problem_of(model))
            found = solver(design, self.tol, report)
            return replace(found, a=design.per_sample(found.a))

        is_l1 = getattr(self, "penalty", "") == "l1"
        solver = solve_l1 if is_l1 else solve_design
        first = Design(X, problem_of(models[0]), self._tuning)
        large = LEAST_PASSES * first.one_pass > self._tuning.thread_work
        with reporting.progress(self, self.tol) as report:
            share = large and len(models) > 1
            result = Result.of(parallel_map(solve, models, share))
            report(result.gaps.max())
        reporting.warn_if_short(result, self.tol, weights)
        self._record(result)
        support = np.nonzero(result.coef.any(axis=0))[0]
        self.support_, self.dual_coef_ = rows[support], result.coef[:, support]
        # Stored by columns, as prediction reads it.
        self.coef_ = np.asfortranarray(result.w)
        self.intercept_ = result.intercepts.sum(axis=1)
        self.n_iter_ = max(1, int(result.steps.max()))
        return result


class LinearSVC(Classifier, _LinearSVM):
    """A linear support vector classifier, solved to a certified optimum.

    Minimises ``|w|^2 / 2 + C * sum(loss)``, with an intercept that is not
    penalised. Several classes are fitted one-vs-rest. The method is chosen
    from the data, which may be dense or sparse and need not be scaled.

    Parameters
    ----------
    penalty : {"l2", "l1"}, default="l2"
        With "l1", the sum of the absolute weights replaces ``|w|^2 / 2``, and
        many weights are exactly zero. It needs the squared hinge. See
        `l1_min_c`.
    loss : {"squared_hinge", "hinge"}, default="squared_hinge"
        The hinge is the loss of `SVC`. When a common class surrounds a rare
        one, its optimum can be w = 0, and the fit then warns.
    C : float, default=1.0
        The regularisation parameter.
    tol : float, default=1e-3
        The bound on the relative duality gap and on the KKT violation.
    multi_class : "ovr"
        For one model of all the classes, use `WestonWatkinsSVC`.
    fit_intercept : bool, default=True
        If false, the boundary passes through the origin.
    class_weight : dict or "balanced", optional
        A factor on C for the samples of each class.
    verbose : bool, default=False
        Show a progress bar with the remaining gap.
    dual, intercept_scaling, random_state, max_iter
        :ref:`Accepted, with no effect <no-effect>`.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The labels, in sorted order.
    coef_ : ndarray of shape (n_models, n_features)
        The weight vectors: one for two classes, otherwise one for each.
    intercept_ : ndarray of shape (n_models,)
        The b of each.
    support_ : ndarray of shape (n_support,)
        The training rows with a non-zero dual variable for some class.
    dual_coef_ : ndarray of shape (n_models, n_support)
        Their ``alpha * y``. These give the lower bound; the scores come from
        ``coef_``.
    primal_objective_, dual_objective_, duality_gap_ : float
        The certificate, as in `SVC`: sums over the classes, and the worst gap.
    n_iter_ : int
        The sweeps or Newton steps taken, the most over the classes.
    n_features_in_, feature_names_in_
        As in `SVC`.
    """

    _parameter_constraints = {
        **_LinearSVM._parameter_constraints,
        "penalty": validation.one_of("l1", "l2"),
        "loss": validation.one_of("hinge", "squared_hinge"),
        "multi_class": validation.one_of("ovr"),
        "class_weight": validation.CLASS_WEIGHT,
    }

    def __init__(
        self,
        penalty: str = "l2",
        loss: str = "squared_hinge",
        *,
        dual: bool | str = "auto",
        tol: float = 1e-3,
        C: float = 1.0,
        multi_class: str = "ovr",
        fit_intercept: bool = True,
        intercept_scaling: float = 1,
        class_weight: dict | str | None = None,
        verbose: bool = False,
        random_state: Any = None,
        max_iter: int = 1000,
    ) -> None:
        self._keep_parameters(locals())

    @validation.all_or_nothing
    def fit(
        self, X: Matrix, y: ArrayLike, sample_weight: ArrayLike | None = None
    ) -> Self:
        """Fit the model; a weight multiplies its sample's loss."""
        X, codes, weights, self.classes_, _ = validation.classification_data(
            self, X, y, sample_weight
        )
        if (self.penalty, self.loss) == ("l1", "hinge"):
            raise ValueError(
                "Unsupported set of arguments: penalty='l1' does not go with "
                "loss='hinge'. Use loss='squared_hinge'."
            )

        def pose(k: int, rows: Array, costs: Array) -> DualProblem:
            return classification(np.where(codes[rows] == k, 1.0, -1.0), costs)

        result = self._solve(X, weights, pose, self._one_vs_rest())
        if self.loss == "hinge" and result.errors.max() <= self.tol:
            constant = self._constant_hinge(codes, self.C * weights)
            reporting.warn_if_constant(result.primal, constant)
        return self

    def sparsify(self) -> Self:
        """Store ``coef_`` as a sparse array, which suits ``penalty="l1"``."""
        self.coef_ = sparse.csr_array(self.coef_)
        return self

    def densify(self) -> Self:
        """Undo `sparsify`."""
        self.coef_ = dense(self.coef_)
        return self


class LinearSVR(RegressorMixin, _LinearSVM):
    """Linear support vector regression, solved to a certified optimum.

    Minimises ``|w|^2 / 2 + C * sum(loss)``, with an intercept that is not
    penalised. The loss is the distance from the tube, or its square. The
    other parameters and attributes are those of `LinearSVC`, for one model.

    Parameters
    ----------
    epsilon : float, default=0.0
        The half-width of the tube, in the units of the targets.
    loss : {"epsilon_insensitive", "squared_epsilon_insensitive"}
        The first is the default.
    tol : float, default=1e-3
        The bound on the relative duality gap, and on the KKT violation
        divided by the targets' standard deviation.

    Attributes
    ----------
    coef_ : ndarray of shape (n_features,)
        The weight vector.
    intercept_ : ndarray of shape (1,)
        The intercept.
    """

    _parameter_constraints = {
        **_LinearSVM._parameter_constraints,
        "epsilon": validation.NON_NEGATIVE,
        "loss": validation.one_of(
            "epsilon_insensitive", "squared_epsilon_insensitive"
        ),
    }

    def __init__(
        self,
        *,
        epsilon: float = 0.0,
        tol: float = 1e-3,
        C: float = 1.0,
        loss: str = "epsilon_insensitive",
        fit_intercept: bool = True,
        intercept_scaling: float = 1.0,
        dual: bool | str = "auto",
        verbose: bool = False,
        random_state: Any = None,
        max_iter: int = 1000,
    ) -> None:
        self._keep_parameters(locals())

    @validation.all_or_nothing
    def fit(
        self, X: Matrix, y: ArrayLike, sample_weight: ArrayLike | None = None
    ) -> Self:
        """Fit the model; a weight multiplies its sample's loss."""
        X, targets, weights = validation.regression_data(
            self, X, y, sample_weight
        )
        present = targets[weights > 0]
        offset = middle_of(present) if self.fit_intercept else 0.0
        if self.fit_intercept or np.abs(present).max() <= self.epsilon:
            reporting.warn_if_tube_holds_everything(present, self.epsilon)

        def pose(_: None, rows: Array, costs: Array) -> DualProblem:
            dual = regression(targets[rows] - offset, costs, self.epsilon)
            return replace(dual, offset=offset)

        self._solve(X, weights, pose, [None])
        self.coef_ = self.coef_[0]
        return self

    def predict(self, X: Matrix) -> Array:
        """The fitted values, ``X @ coef_ + intercept_``."""
        return self._scores(X)[:, 0]


def l1_min_c(
    X: Matrix,
    y: ArrayLike,
    *,
    loss: str = "squared_hinge",
    fit_intercept: bool = True,
    intercept_scaling: float = 1.0,
) -> float:
    """The largest C at which ``LinearSVC(penalty="l1")`` has w = 0.

    Parameters
    ----------
    X : array or sparse matrix of shape (n_samples, n_features)
    y : array of shape (n_samples,)
    loss : {"squared_hinge", "log"}, default="squared_hinge"
        "log" gives the same for a binary logistic regression.
    fit_intercept : bool, default=True
        The intercept is not penalised.
    intercept_scaling
        :ref:`Accepted, with no effect <no-effect>`.
    """
    if loss not in ("squared_hinge", "log"):
        raise ValueError(
            f"loss must be 'squared_hinge' or 'log', not {loss!r}."
        )
    X, codes, _, classes, _ = validation.classification_data(
        LinearSVC(), X, y, None
    )
    signs = np.where(codes[:, None] == np.arange(len(classes)), 1.0, -1.0)
    # At w = 0 either loss has a slope in proportion to y - mean(y).
    slope = np.abs(X.T @ (signs - fit_intercept * signs.mean(axis=0))).max()
    if slope == 0:
        raise ValueError("Ill-posed: every weight is zero, whatever C is.")
    return float((0.5 if loss == "squared_hinge" else 2.0) / slope)
