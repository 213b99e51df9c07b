"""A linear problem in the coordinates that its solvers work in.

The columns are centred where that changes only the intercepts, and one
constant column is appended for each group. With ``A`` that matrix and
``theta`` the weights of its columns, the optimum satisfies

    A.T @ a = (w, sums),    r = target - A @ theta - ridge * a,

where each r is zero, or pushes its variable against a bound.
"""

import copy
from functools import cached_property

import numpy as np
from scipy import sparse

from svmlib.arrays import EPS, Array, Matrix
from svmlib.solvers.problem import DualProblem
from svmlib.solvers.support import rows
from svmlib.solvers.support.compilation import compiled
from svmlib.solvers.support.tuning import DEFAULT, Tuning

STEP_WORK = 16  # for a variable in a pass, beyond reading its row
LARGEST_SQUARE = 1e200  # of a row's length: the solvers multiply these
HEIGHT = 1 / 4  # of the constant column, relative to a typical row's length


class Design:
    """The working copy of the data, and products with it.

    As in every SVM, each variable must have zero for one of its bounds. No
    sample may belong to two groups.
    """

    def __init__(
        self, X: Matrix, problem: DualProblem, tuning: Tuning = DEFAULT
    ) -> None:
        self.tuning, self.groups = tuning, problem.groups
        self.m, self.d = X.shape
        self.rows, self.n = problem.rows, len(problem.rows)
        self.edges = problem.edges
        self._in_order = np.array_equal(self.rows, np.arange(self.m))
        self.totals = np.array([problem.start[g].sum() for g in self.groups])
        # A shift of the data is absorbed only if the variables sum to zero.
        drift = abs(self.totals.sum())
        self.shiftable = bool(self.groups) and (
            drift <= self.n * EPS * np.abs(self.totals).sum()
        )
        with np.errstate(over="ignore", invalid="ignore"):
            self.A, self.centre, self.height = self._extend(X)
        self.storage = rows.storage(self.A)
        self.sums = self.height * self.totals
        # The diagonal of the penalty's Hessian: intercepts go free.
        self.penalised = np.ones(self.A.shape[1])
        self.penalised[self.d :] = 0.0
        self.one_pass = (self.A.size / self.m + STEP_WORK) * self.n  # work
        self._pose(problem)

    def with_labels(self, problem: DualProblem) -> "Design":
        """The same data in a problem with the same rows, groups and sums."""
        twin = copy.copy(self)
        twin._pose(problem)
        return twin

    def _pose(self, problem: DualProblem) -> None:
        self.problem, self.squared = problem, problem.ridge is not None
        self.lower, self.upper = problem.lower, problem.upper
        self.sign = np.where(self.upper > 0, 1.0, -1.0)
        ridge = problem.ridge
        self.ridge = np.zeros(self.n) if ridge is None else ridge
        self.is_classifier = np.array_equal(problem.target, self.sign)
        self.level, self.target = 0.0, problem.target
        if self.shiftable and not (self.is_classifier or problem.offset):
            self.level = float(np.median(problem.target))
            self.target = problem.target - self.level

    @property
    def variables(self) -> tuple[Array, Array, Array, Array]:
        """What the compiled loops need to know of each variable."""
        return self.target, self.lower, self.upper, self.ridge

    def scores(self, theta: Array) -> Array:
        """A @ theta, with one entry for each variable."""
        scores = rows.times(*self.storage, theta)
        return scores if self._in_order else scores[self.rows]

    def clipped(self, a: Array) -> Array:
        return np.minimum(np.maximum(a, self.lower), self.upper)

    def per_sample(self, a: Array) -> Array:
        return a if self._in_order else np.bincount(self.rows, a, self.m)

    def combine(self, a: Array) -> Array:
        """A.T @ a."""
        coef, width = self.per_sample(a), len(self.penalised)
        return rows.combination(*self.storage, coef, width)

    def residuals(self, a: Array, theta: Array) -> Array:
        """The slope of the Lagrangian in each variable."""
        r = self.target - self.scores(theta)
        return r - self.ridge * a if self.squared else r

    def mismatch(self, a: Array, theta: Array) -> Array:
        """A.T @ a - (w, sums), which vanishes at the optimum."""
        return self.combine(a) - np.concatenate([theta[: self.d], self.sums])

    def shift(self, w: Array) -> tuple[float, float]:
        """What centring added to the intercepts, as a sum of two floats."""
        return _accurate_dot(self.centre, w, -self.level - self.problem.offset)

    def rounding(self, w: Array) -> float:
        """How far offsets may have moved a residual from the caller's."""
        return EPS * float(np.abs(w) @ self._offset_error)

    @cached_property
    def _offset_error(self) -> Array:
        if not self.groups:  # offsets stay in the terms, and may cancel
            return self.largest_entries / 2
        # Taking the centre from a number near it is exact.
        size = np.abs(self.centre)
        error = np.minimum(size, self.largest_entries) / 4
        # Two intercepts are averaged, or divided by a margin, to make one.
        return error + size / 2 if len(self.groups) == 2 else error

    @cached_property
    def largest_entries(self) -> Array:
        """The largest magnitude in each of the centred columns."""
        width = len(self.penalised)
        return rows.column_maxima(*self.storage, width)[: self.d]

    @cached_property
    def squared_norms(self) -> Array:
        """Of the rows of A."""
        return rows.squared_norms(self.storage[0], self.storage[2])

    def _extend(self, X: Matrix) -> tuple[Matrix, Array, float]:
        centre, extra = np.zeros(self.d), len(self.groups)
        if not extra:
            self._height_for(X.data if sparse.issparse(X) else X)
            return X, centre, 1.0
        column = np.empty(self.m, int)  # of each row's constant
        for g, group in enumerate(self.groups):
            column[self.rows[group]] = self.d + g
        if not sparse.issparse(X):
            centre = _middle(X) if self.shiftable else centre
            A = np.zeros((self.m, self.d + extra))
            np.subtract(X, centre, out=A[:, : self.d])
            A[np.arange(self.m), column] = height = self._height_for(A)
            return A, centre, height
        values = X.data
        # Only a column without zeros can lie far from 0 for its spread.
        if self.shiftable and np.diff(X.indptr).all():
            full = np.bincount(X.indices, minlength=self.d) == self.m
            if full.any():
                values, stored = values.copy(), full[X.indices]
                block = values[stored].reshape(self.m, -1)
                centre[full] = _middle(block)
                values[stored] = (block - centre[full]).ravel()
        height, ends = self._height_for(values), X.indptr[1:]
        index = sparse.get_index_dtype(maxval=X.nnz + self.m + self.d + extra)
        arrays = (
            np.insert(values, ends, height),
            np.insert(X.indices.astype(index, copy=False), ends, column),
            (X.indptr + np.arange(self.m + 1)).astype(index),
        )
        A = sparse.csr_array(arrays, shape=(self.m, self.d + extra))
        return A, centre, height

    def _height_for(self, values: Array) -> float:
        """A constant column that neither dwarfs the rows nor is dwarfed."""
        square = float(np.vdot(values, values)) / self.m
        if not square < LARGEST_SQUARE:
            raise ValueError(
                "The values in X are too large for float64: products of "
                "them overflow. Rescale the columns."
            )
        return HEIGHT * square**0.5 if square > 1 / LARGEST_SQUARE else 1.0


@compiled
def _middle(X: Array) -> Array:
    """The column means; exactly the value of a column that is constant."""
    total = np.zeros(X.shape[1])
    for i in range(len(X)):
        for j in range(len(total)):
            total[j] += X[i, j] - X[0, j]
    for j in range(len(total)):
        total[j] = X[0, j] + total[j] / len(X)
    return total


@compiled
def _accurate_dot(x: Array, z: Array, total: float) -> tuple[float, float]:
    """``total + x @ z``, and what its rounding lost.

    Numbers of 26 bits multiply exactly, and an addition's error is a float.
    """
    lost = 0.0
    for j in range(len(x)):
        if x[j] != 0 and z[j] != 0:
            p, q = _leading_half(x[j]), _leading_half(z[j])
            r, s = x[j] - p, z[j] - q
            for term in p * q, p * s, r * q, r * s:
                new = total + term
                added = new - total
                lost += (total - (new - added)) + (term - added)
                total = new
    return total + lost, lost - ((total + lost) - total)


@compiled(inline=True)
def _leading_half(x: float) -> float:
    scaled = (2.0**27 + 1) * x
    return scaled - (scaled - x)
