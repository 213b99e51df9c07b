"""Checks on parameters and data, and every private name from scikit-learn."""

import inspect
import math
from collections.abc import Callable
from functools import cache, wraps
from numbers import Integral, Real
from typing import Any, NamedTuple, TypeVar, cast

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.utils import _safe_indexing
from sklearn.utils._param_validation import (
    HasMethods,
    Interval,
    StrOptions,
    validate_parameter_constraints,
)
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import (
    _check_sample_weight,
    check_array,
    check_is_fitted,
    validate_data,
)

from svmlib.arrays import Array, Matrix, count
from svmlib.kernels import Kernel
from svmlib.solvers.support.threads import parallel_map
from svmlib.sparse_rows import canonical, well_formed

MAX_CLASSES = 3000
SUMMED_AT_ONCE = 2**21  # entries, by one thread, to see that they are finite
Fit = TypeVar("Fit", bound=Callable[..., Any])
rows_of = _safe_indexing

# Entries for an estimator's ``_parameter_constraints``.
REAL = [Interval(Real, None, None, closed="neither")]
POSITIVE = [Interval(Real, 0, None, closed="neither")]
POSITIVE_OR_INFINITE = [Interval(Real, 0, None, closed="right")]
NON_NEGATIVE = [Interval(Real, 0, None, closed="left")]
FRACTION = [Interval(Real, 0, 1, closed="right")]
CLASS_WEIGHT = [StrOptions({"balanced"}), dict, None]
SCORER = [HasMethods(["fit", "decision_function"])]

# What scikit-learn accepts and svmlib does not, with the alternative.
UNSUPPORTED = {
    ("kernel", "sigmoid"): "it is not positive semidefinite, so no optimum "
    "could be certified. Use kernel='rbf'.",
    ("kernel", "additive_chi2"): "it is not positive semidefinite. Use "
    "kernel='chi2'.",
    ("multi_class", "crammer_singer"): "use multi_class='ovr', or "
    "WestonWatkinsSVC(kernel='linear') for one model of all the classes.",
}
_FEATURES: dict[str, Any] = {
    "accept_sparse": "csr",
    "dtype": np.float64,
    "order": "C",
}


class QuickParameters(BaseEstimator):
    """Reads its signature once; each time would be a tenth of a small fit."""

    @classmethod
    @cache
    def _get_param_names(cls) -> list[str]:
        return super()._get_param_names()

    @classmethod
    @cache
    def _defaults(cls) -> dict[str, Any]:
        """The values that need no check; a user's subclass has none."""
        given = inspect.signature(cls.__init__).parameters
        ours = cls.__module__.startswith("svmlib.")
        return {name: given[name].default for name in given if ours}


def one_of(*names: str) -> list[Any]:
    """The constraint that a parameter is one of these strings."""
    return [StrOptions(set(names))]


def whole_number(least: int, most: int | None = None) -> list[Any]:
    """The constraint that a parameter is an integer in this range."""
    closed = "left" if most is None else "both"
    return [Interval(Integral, least, most, closed=closed)]


class Labelled(NamedTuple):
    """A classifier's data. A row of weight zero counts as absent."""

    X: Matrix
    codes: Array  # each row's place among the classes; -1 if it is absent
    weights: Array  # with the class weights in them
    classes: Array  # those with a row of positive weight
    class_weights: Array


def all_or_nothing(fit: Fit) -> Fit:
    """Make a ``fit`` that fails, or is interrupted, change nothing."""

    @wraps(fit)
    def guarded(self: BaseEstimator, *args: Any, **kwargs: Any) -> Any:
        before = dict(vars(self))
        try:
            return fit(self, *args, **kwargs)
        except BaseException:
            self.__dict__ = before
            raise

    return cast(Fit, guarded)


def check_parameters(estimator: BaseEstimator) -> None:
    """Raise ValueError at the first parameter that has no valid value."""
    defaults = estimator._defaults()
    changed = {
        name: value
        for name, value in estimator.get_params(deep=False).items()
        if name not in defaults or value is not defaults[name]
    }
    for name, value in changed.items():
        if isinstance(value, str) and (why := UNSUPPORTED.get((name, value))):
            raise ValueError(f"{name}={value!r} is not supported: {why}")
    validate_parameter_constraints(
        estimator._parameter_constraints, changed, type(estimator).__name__
    )


def unlabelled_data(
    estimator: BaseEstimator, X: Matrix, sample_weight: ArrayLike | None
) -> tuple[Matrix, Array]:
    """Check the parameters and inputs of ``fit``; return X and weights."""
    check_parameters(estimator)
    X = _samples(estimator, getattr(estimator, "kernel", None), X, True)
    return X, checked_weights(sample_weight, count(X))


def regression_data(
    estimator: BaseEstimator,
    X: Matrix,
    y: ArrayLike,
    sample_weight: ArrayLike | None,
) -> tuple[Matrix, Array, Array]:
    """As `unlabelled_data`; return X, float targets and weights."""
    if not _is_ready(y, 1, "d"):
        y = validate_data(estimator, y=y, y_numeric=True)
        y = check_array(y, dtype=np.float64, ensure_2d=False, input_name="y")
    X, weights = unlabelled_data(estimator, X, sample_weight)
    _refuse_other_length(weights, y)
    return X, np.asarray(y), weights


def classification_data(
    estimator: BaseEstimator,
    X: Matrix,
    y: ArrayLike,
    sample_weight: ArrayLike | None,
) -> Labelled:
    """As `unlabelled_data`, with ``estimator.class_weight`` applied."""
    classes, codes = checked_labels(estimator, y)
    X, weights = unlabelled_data(estimator, X, sample_weight)
    _refuse_other_length(weights, codes)
    totals = np.bincount(codes, weights)
    class_weight = getattr(estimator, "class_weight", None)
    factors = _class_factors(class_weight, classes, totals)
    present = totals * factors > 0
    if np.count_nonzero(present) < 2:
        raise ValueError(
            "A classifier needs at least two classes, but the rows of "
            "positive weight hold only one class: "
            f"{classes[present].tolist()}."
        )
    weights = weights * factors[codes]
    codes = np.where(weights > 0, present.cumsum()[codes] - 1, -1)
    return Labelled(X, codes, weights, classes[present], factors[present])


def checked_labels(
    estimator: BaseEstimator, y: ArrayLike
) -> tuple[Array, Array]:
    """The classes in order, and each label's place among them."""
    _refuse_missing_labels(y)
    ready = _is_ready(y, 1, "?ilqd")
    labels: Any = y if ready else validate_data(estimator, y=y)
    if len(labels) == 0:
        raise ValueError("Found 0 samples: there is nothing to fit.")
    kind = labels.dtype.kind
    if not (kind in "biu" or kind == "f" and np.all(labels.round() == labels)):
        check_classification_targets(labels)
    classes = np.unique(labels)
    if len(classes) > MAX_CLASSES:
        raise ValueError(
            f"y has {len(classes):,} different labels, and the limit is "
            f"{MAX_CLASSES:,} classes. If they are amounts, use SVR or "
            "LinearSVR. If they are row numbers, y is the wrong column."
        )
    return classes, classes.searchsorted(labels)


def checked_weights(sample_weight: ArrayLike | None, m: int) -> Array:
    """A weight for each of m samples, none negative and not all zero."""
    if sample_weight is None:
        return np.ones(m)
    weights = _check_sample_weight(
        sample_weight, np.empty(m), dtype=np.float64, ensure_non_negative=True
    )
    if not weights.any():
        raise ValueError("Every sample weight is zero: nothing to fit.")
    return weights


def prediction_data(estimator: BaseEstimator, X: Matrix) -> Matrix:
    """Check that the estimator is fitted and that X has its columns."""
    if not estimator.__sklearn_is_fitted__():
        check_is_fitted(estimator)
    kernel = getattr(estimator, "kernel_", "")
    try:
        return _samples(estimator, kernel, X, False)
    except ValueError as error:
        if kernel is None and "is expecting" in str(error):
            raise ValueError(
                "With kernel='precomputed', X holds the kernel between new "
                "and training samples, of shape (n_test, n_train) = "
                f"({count(X)}, {estimator.n_features_in_}). {error}"
            ) from None
        raise


def _samples(
    estimator: BaseEstimator, kernel: Any, X: Any, reset: bool
) -> Matrix:
    """X in float64; for a kernel that is the user's function, X as given."""
    X = well_formed(X)
    if not callable(kernel) or isinstance(kernel, Kernel | type):
        is_csr = sparse.issparse(X) and X.format == "csr" and X.ndim == 2
        ready = _is_ready(X.data, 1, "d") if is_csr else _is_ready(X, 2, "d")
        if ready:
            _check_columns(estimator, X, reset)
        else:
            X = validate_data(estimator, X, reset=reset, **_FEATURES)
        return canonical(X)
    if isinstance(X, str) or not hasattr(X, "__len__") or not count(X):
        raise ValueError(
            "X must be a sequence of samples, such as a list or an array, "
            f"but it is {X!r:.40} with 0 samples."
        )
    if isinstance(X, list) and all(map(_is_row_of_numbers, X)):
        X = np.array(X) if len(set(map(len, X))) == 1 else X
    if reset:
        vars(estimator).pop("n_features_in_", None)
        vars(estimator).pop("feature_names_in_", None)
    if len(getattr(X, "shape", ())) == 2:
        _check_columns(estimator, X, reset)
    return X.tocsr() if sparse.issparse(X) else X


def _check_columns(estimator: BaseEstimator, X: Any, reset: bool) -> None:
    """Record, or compare, their number and their names."""
    known, bare = vars(estimator), type(X) is np.ndarray
    if bare and reset:
        estimator.n_features_in_ = X.shape[1]
    same = bare and known.get("n_features_in_") == X.shape[1]
    if not same or "feature_names_in_" in known:
        validate_data(estimator, X, reset=reset, skip_check_array=True)


def _is_ready(array: Any, ndim: int, type_codes: str) -> bool:
    """Whether `check_array` would return it unchanged, and can be skipped.

    That call takes longer than a small fit or a single prediction.
    """
    return (
        type(array) is np.ndarray
        and (array.ndim, array.dtype.isnative) == (ndim, True)
        and array.dtype.char in type_codes
        and array.flags.c_contiguous
        and array.size > 0
        and math.isfinite(_total(array.ravel()))
    )


def _total(x: Array) -> float:
    if len(x) <= SUMMED_AT_ONCE:
        return np.einsum("i->", x)
    parts = np.array_split(x, len(x) // SUMMED_AT_ONCE + 1)
    return sum(map(float, parallel_map(_total, parts)))


def _is_row_of_numbers(row: Any) -> bool:
    return isinstance(row, list) and all(isinstance(x, Real) for x in row)


def _refuse_other_length(weights: Array, y: Any) -> None:
    if len(weights) != len(y):
        raise ValueError(
            "X and y have inconsistent numbers of samples: "
            f"{len(weights)} and {len(y)}."
        )


def _refuse_missing_labels(y: ArrayLike) -> None:
    """Left to NumPy, a NaN in a list of strings would be the class "nan"."""
    if getattr(getattr(y, "dtype", None), "kind", "O") in "biufSU":
        return  # scikit-learn's own check is enough
    labels = np.asarray(y, dtype=object)
    for row, label in enumerate(labels.flat if labels.ndim else ()):
        # NaN is unequal to itself, and pandas's NA compares as NA.
        if label is None or str(label == label) in ("False", "<NA>"):
            raise ValueError(
                f"Input y contains NaN or a missing label: {label!r} in row "
                f"{row}. Drop the rows that have no label."
            )


def _class_factors(
    class_weight: dict | str | None, classes: Array, totals: Array
) -> Array:
    """scikit-learn's own function would misread labels such as "1"."""
    if class_weight is None:
        return np.ones(len(classes))
    if isinstance(class_weight, str):
        mean = totals.sum() / np.count_nonzero(totals)
        return mean / np.where(totals > 0, totals, np.inf)
    given = {str(key): v for key, v in class_weight.items()} | class_weight
    labels = classes.tolist()
    unweighted = [label for label in labels if label not in given]
    if unweighted and len(labels) - len(unweighted) != len(class_weight):
        raise ValueError(
            f"The classes, {unweighted}, are not in class_weight, and some "
            f"of its keys are not classes: {list(class_weight)}."
        )
    factors = np.array([given.get(label, 1.0) for label in labels], float)
    if not np.all(np.isfinite(factors) & (factors >= 0)):
        raise ValueError(
            f"class_weight must be finite and not negative: {class_weight}."
        )
    return factors
