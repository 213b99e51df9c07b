"""``probability=True``: Platt's sigmoids, from folds that share the kernel."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn.exceptions import NotFittedError
from sklearn.utils.metaestimators import available_if

from svmlib.arrays import Array, Matrix, count, take
from svmlib.estimators import folds, platt, validation
from svmlib.estimators.distinct import Distinct
from svmlib.estimators.one_vs_one import OneVsOne, votes
from svmlib.estimators.reporting import warn_if_short
from svmlib.estimators.result import Result
from svmlib.estimators.routes import Route
from svmlib.solvers.kernel.pairs import pair_sums

FOLDS = 5


def _has_probabilities(estimator: Any) -> bool:
    if not estimator.probability:
        raise AttributeError("Probabilities need probability=True.")
    return True


class WithProbabilities(OneVsOne):
    """Cross-validates with the kernel, and so the gamma, of all the data."""

    _parameter_constraints: dict[str, list[Any]] = {
        **OneVsOne._parameter_constraints,
        "probability": ["boolean"],
    }

    def predict(self, X: Matrix) -> Array:
        """The class with the most votes or, if fitted, the most probable."""
        if self.probability and hasattr(self, "slope_"):
            return self.classes_[self.predict_proba(X).argmax(axis=1)]
        return super().predict(X)

    @available_if(_has_probabilities)
    def predict_proba(self, X: Matrix) -> Array:
        """The probability of each class; needs ``probability=True``."""
        return np.exp(self.predict_log_proba(X))

    @available_if(_has_probabilities)
    def predict_log_proba(self, X: Matrix) -> Array:
        """The logarithm of `predict_proba`."""
        scores = self._class_scores(X)
        if not hasattr(self, "slope_"):
            raise NotFittedError(
                "predict_proba is not available when fitted with "
                "probability=False. Fit the model again."
            )
        return platt.log_probabilities(scores, self.slope_, self.offset_)

    def _calibrate(
        self,
        X: Matrix,
        data: Distinct,
        codes: Array,
        sample_weight: Any,
        route: Route,
    ) -> None:
        for name in "slope_", "offset_":
            self.__dict__.pop(name, None)
        if self.probability:
            given = validation.checked_weights(sample_weight, count(X))
            route = route.for_many_problems()
            held_out = [*self._held_out(X, data, codes, given, route)]
            self.slope_, self.offset_ = platt.sigmoids(held_out, self.classes_)

    def _held_out(
        self,
        X: Matrix,
        data: Distinct,
        codes: Array,
        given: Array,
        route: Route,
    ) -> Iterator[platt.HeldOut]:
        """``given`` weighs the rows of X, before the class weights."""
        edges = codes.searchsorted(np.arange(len(self.classes_) + 1))
        weights = np.bincount(data.owner, given[data.copies])
        if self.kernel_ is None:
            ranks = folds.gram_ranks(X, given)[data.samples]
        else:
            ranks = folds.row_ranks(take(X, data.samples))
        for test in folds.held_out_weights(ranks, codes, weights, FOLDS):
            train = np.maximum(weights - test, 0)
            totals = np.bincount(codes, train)
            if not totals.all():  # a class with none left is scored in sample
                train = np.where(totals[codes] > 0, train, weights)
                totals = np.bincount(codes, train)
            factors = self.class_weight_
            if self.class_weight == "balanced":
                factors = totals.mean() / totals
            cost = self._cost(X, data, factors * totals)
            train *= factors[codes]
            result = self._solve_pairs(edges, train, cost, route)
            warn_if_short(result, route.tol, train, route.max_steps)
            if len(rows := test.nonzero()[0]):
                scores = self._fold_scores(route, edges, result, rows)
                yield scores, self.classes_[codes[rows]], test[rows]

    def _fold_scores(
        self, route: Route, edges: Array, result: Result, rows: Array
    ) -> Array:
        """What `_class_scores` would give for these samples."""
        c, b = len(edges) - 1, result.intercepts.sum(axis=1) / 2
        margins, gram = self._margins(result), route.gram

        def by_class(sums: Array) -> Array:
            scores = np.ascontiguousarray((sums.T + b) / margins)
            return (scores if c == 2 else votes(-scores, c)).T

        if route.features is not None:
            return by_class(result.w @ route.features[rows].T).T
        assert gram is not None
        used: Any = result.coef.any(axis=0)
        used[0] = True  # a fit that was cut short may have no support
        support = used.nonzero()[0]
        coef, edges = result.coef[:, support], support.searchsorted(edges)
        return gram.map(
            gram.points(support),
            lambda run: gram.points(rows[run]),
            len(rows),
            lambda K: by_class(pair_sums(coef, edges, K)),
            width=c if c > 2 else 1,
            working_width=len(b),
        )
