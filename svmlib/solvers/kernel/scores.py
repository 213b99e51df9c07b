"""Keep the scores ``K @ coef`` up to date, in float64 wherever that matters.

A sample that lies outside the margin adds exactly nothing to the gap, so its
score need only be known well enough to be sure of that. Float32 is quicker,
and comes with a proved bound on its error. After a small move of w, that bound
is widened and the score is not computed again.
"""

import numpy as np

from svmlib.arrays import Array
from svmlib.solvers.certificate import measured_scores, score_rounding
from svmlib.solvers.gram import Gram
from svmlib.solvers.kernel.row_cache import RowCache

FRESH_FRACTION = 0.8  # if more of the support has moved, start from nothing
MOST_CANCELLATION = 4  # likewise once this many times |coef| has been added
NEAR_FRACTION = 0.85  # the other samples, of larger radii, are added apart
SMALL_MOVE = 0.05  # of the unit: a smaller move of w only widens the bounds
SLACK = 1e-9  # on a kernel value: far more than float64 loses, in it or a sum
UNDERFLOW = 1e-20  # float32 tiles give 0 for some kernel values below this


class Scores:
    """The scores, their likely ``rounding``, and ``bounds`` on rough ones."""

    def __init__(self, gram: Gram, unit: float = 1.0) -> None:
        self.gram, self.unit, self.total_change = gram, unit, 0.0
        self.coef, self.values, self.bounds = np.zeros((3, len(gram)))
        self.lengths, self.rounding = gram.lengths(), np.zeros(len(gram))

    def move(self, coef: Array, screen: bool, cache: RowCache | None) -> None:
        """Go to new coefficients. ``cache`` may hold some rows of K."""
        gram, change = self.gram, coef - self.coef
        support, moved = coef.nonzero()[0], change.nonzero()[0]
        self.coef, size = coef, np.abs(coef).sum()
        self.total_change += np.abs(change).sum()
        fresh = len(moved) > FRESH_FRACTION * len(support)
        if fresh or self.total_change > MOST_CANCELLATION * size:
            self.values, self.bounds = np.zeros((2, len(gram)))
            self.total_change, moved, change = size, support, coef
            rough = (coef == 0) & screen
        else:
            self.values = self.values.copy()  # solutions keep the old ones
            rough = (self.bounds > 0) & (change == 0) & screen
        if cache and not np.array_equal(cache.gram.samples, gram.samples):
            cache = None
        if cache and cache.gram.dtype is np.float64 and cache.holds(moved):
            self.values += cache.times(moved, change[moved])
        elif len(moved):
            exact, added = np.flatnonzero(~rough), np.zeros(len(gram))
            added[exact] = gram.times_at(exact, moved, change[moved])
            self.values += added
            # By Cauchy-Schwarz, no RBF score moves further than w does.
            square = change @ added + SLACK * np.abs(change).sum() ** 2
            if screen and square < (SMALL_MOVE * self.unit) ** 2:
                self.bounds[rough] += np.sqrt(square)
            elif rough.any():
                self._add_rough(np.flatnonzero(rough), moved, change, cache)
        self.rounding = score_rounding(self.lengths, coef, self.values)

    def measure(self, coef: Array) -> None:
        """Go to new coefficients, and measure the rounding on the way."""
        self.coef, self.bounds = coef, np.zeros(len(coef))
        self.values, self.rounding = measured_scores(self.gram, coef)

    def refine(self, samples: Array) -> None:
        """Compute these scores again, in float64."""
        support = self.coef.nonzero()[0]
        self.values[samples] = self.gram.times_at(
            samples, support, self.coef[support]
        )
        self.bounds[samples] = 0

    def _add_rough(
        self, samples: Array, moved: Array, coef: Array, cache: RowCache | None
    ) -> None:
        """Add the terms in groups of one sign and of similar radii.

        The bound is relative to the sum of the terms' sizes, and grows with
        the largest radius. The kernel is positive, so that sum comes free.
        """
        gram = self.gram.in_precision(np.float32)
        radii, own = gram.radii(), gram.radii()[moved]
        far = own > np.sort(own)[int(NEAR_FRACTION * len(own))]
        group = 2 * far + (coef[moved] > 0)
        for rows in (moved[group == g] for g in np.unique(group)):
            if cache and cache.holds(rows):
                sums = cache.times(rows, coef[rows])[samples]
            else:
                sums = gram.times_at(samples, rows, coef[rows])
            reach = radii[samples] + radii[rows].max()
            self.values[samples] += sums
            self.bounds[samples] += gram.tiler.float32_error(reach) * abs(sums)
        self.bounds[samples] += UNDERFLOW * max(np.abs(coef).sum(), 1.0)
