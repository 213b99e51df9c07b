"""What the estimators share: recording, storing and scoring a model."""

from collections.abc import Callable
from typing import Any

import numpy as np
from sklearn.base import ClassifierMixin
from sklearn.utils import Tags

from svmlib import kernels
from svmlib.arrays import Array, Matrix, columns, count, dense, take
from svmlib.estimators import monomials
from svmlib.estimators.result import Result
from svmlib.estimators.stored import Stored
from svmlib.estimators.validation import prediction_data
from svmlib.solvers.gram import Expansion
from svmlib.solvers.support.tuning import DEFAULT, FLOAT_BYTES, Tuning

# Takes scores, a column for each sample, to whatever is wanted of them.
Finish = Callable[[Array], Array]


class Estimator(Stored):
    """Takes dense or sparse samples, or with "precomputed" a Gram matrix."""

    _tuning: Tuning = DEFAULT  # only tests and benchmarks replace it
    _expansions: list[Expansion]  # at most one; filled in place by predict

    def _keep_parameters(self, arguments: dict[str, Any]) -> None:
        """Store the ``locals()`` of an ``__init__``, unchanged."""
        self.__dict__.update(arguments)
        del self.self

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.input_tags.pairwise = getattr(self, "kernel", "") == "precomputed"
        return tags

    def __getstate__(self) -> dict[str, Any]:
        state = super().__getstate__()
        state.pop("_expansions", None)
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__({**state, "_expansions": []})

    def _expansion(self, vectors: Matrix) -> Expansion:
        """``kernel_`` on the model's vectors, prepared by the first call."""
        for kept in self._expansions:
            if kept.vectors is vectors and kept.kernel is self.kernel_:
                return kept
        self._expansions[:] = [prepared := Expansion(self.kernel_, vectors)]
        return prepared


class SVM(Estimator):
    """A model whose scores end by adding ``intercept_``."""

    def __sklearn_is_fitted__(self) -> bool:
        return "intercept_" in vars(self)

    def _record(self, result: Result) -> None:
        """Keep the certificate."""
        self.duality_gap_ = float(result.gaps.max())
        self.primal_objective_ = float(result.primal.sum())
        self.dual_objective_ = float(result.dual.sum())
        self._methods = result.methods

    def _scores(
        self, X: Matrix, reduce: Finish = np.asarray, width: int = 0
    ) -> Array:
        """A row of scores for each sample, or ``width`` numbers made of it."""
        X, b = prediction_data(self, X), np.reshape(self.intercept_, (-1, 1))

        def finish(scores: Array) -> Array:
            scores += b
            refuse_overflow(scores)
            return reduce(scores)

        with np.errstate(over="ignore", invalid="ignore"):
            return self._finished_scores(X, finish, width or len(b))

    def _finished_scores(self, X: Matrix, finish: Finish, width: int) -> Array:
        w = self.coef_ if self.coef_.ndim == 2 else self.coef_[None]
        return self._in_blocks(X, lambda B: finish(dense(B @ w.T).T), count(w))

    def _in_blocks(self, X: Matrix, score: Callable, width: int) -> Array:
        """``score(X).T``, if a sample needs ``width`` numbers on the way."""
        height = self._tuning.block_bytes * 2 // (FLOAT_BYTES * width) + 1
        if count(X) <= height:
            return score(X).T
        tops = range(0, count(X), height)
        return np.concatenate([score(X[k : k + height]).T for k in tops])


class KernelSVM(SVM):
    """A model ``kernel(x, support_vectors_) @ dual_coef_.T + intercept_``.

    If it was solved in its features, the weights ``_w`` give the scores.
    """

    @property
    def coef_(self) -> Array:
        """The weight vectors, one a row. Only a linear kernel has them."""
        w = getattr(self, "_w", None)
        if w is None or type(self.kernel_) is not kernels.Linear:
            raise AttributeError("coef_ needs a fit with kernel='linear'.")
        return w

    def _keep(
        self, X: Matrix, support: Array, coef: Array, w: Array | None
    ) -> None:
        """Keep ``X[support]``, its coefficients, and the weights if any."""
        self.support_, self.dual_coef_ = support, coef
        precomputed = self.kernel_ is None
        vectors = np.empty((0, 0)) if precomputed else take(X, support)
        self.support_vectors_, self._expansions = vectors, []
        # Stored by columns, as prediction reads it.
        self._w = None if w is None else np.asfortranarray(w)

    def _finished_scores(self, X: Matrix, finish: Finish, width: int) -> Array:
        w, models = self._w, len(self.intercept_)
        if type(self.kernel_) is kernels.Linear and w is not None:
            return super()._finished_scores(X, finish, width)
        if w is not None:
            return self._in_blocks(
                X,
                lambda B: finish(w @ monomials.features(B, self.kernel_).T),
                max(w.shape),
            )

        def combined(K: Array) -> Array:
            return finish(self._combine(K))

        if not len(self.support_):
            return finish(np.zeros((models, count(X)))).T
        if self.kernel_ is None:
            return self._in_blocks(
                X,
                lambda B: combined(columns(B, self.support_).T),
                max(models, len(self.support_)),
            )
        expansion = self._expansion(self.support_vectors_)
        if models == 1:
            return finish(expansion.times(self.dual_coef_[0], X)[None]).T
        return expansion.map(combined, X, width, models)

    def _combine(self, K: Array) -> Array:
        """The scores, from a row of kernel values for each support vector."""
        return self.dual_coef_ @ K


class Classifier(ClassifierMixin, SVM):
    """An SVM with a score for each class, or one score for two."""

    def decision_function(self, X: Matrix) -> Array:
        """A score for each class; for two, one that favours the second."""
        return self._class_scores(X)

    def predict(self, X: Matrix) -> Array:
        """The class with the highest score; the first of them, in a tie."""
        scores = self._class_scores(X)
        if scores.ndim == 1:
            return self.classes_[(scores > 0).astype(int)]
        return self.classes_[scores.argmax(axis=1)]

    def _class_scores(self, X: Matrix) -> Array:
        scores = self._scores(X)
        return scores[:, 0] if scores.shape[1] == 1 else scores

    def _one_vs_rest(self) -> range:
        """The classes that get a model of their own."""
        return range(len(self.classes_) == 2, len(self.classes_))

    def _constant_hinge(self, codes: Array, costs: Array) -> Array:
        """For each of those, the least hinge loss of a model with w = 0."""
        own = np.bincount(codes + 1, costs)[1:][self._one_vs_rest()]
        lesser = np.minimum(own, costs.sum() - own)
        has_intercept = getattr(self, "fit_intercept", True)
        return 2 * lesser if has_intercept else 0 * own + costs.sum()


def refuse_overflow(values: Array) -> None:
    """Raise ValueError unless these scores or features are finite."""
    if not np.isfinite(values).all():
        raise ValueError(
            "The scores overflow float64 on these samples. Give X the scale "
            "that the training data had."
        )
