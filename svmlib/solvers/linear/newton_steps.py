"""Compiled Newton steps on a piecewise quadratic primal.

Each dual variable is ``clip(unclipped, lower, upper)``, where ``unclipped``
falls by D for each unit that its score rises. The last weights of theta are
intercepts, one for each entry of ``sums``.
"""

import math
from typing import Any, TypeAlias

import numpy as np

from svmlib.arrays import EPS, Array
from svmlib.solvers.linear.newton_system import add_outer_products
from svmlib.solvers.support.compilation import REORDERED, compiled
from svmlib.solvers.support.rows import combination, times

Smooth: TypeAlias = tuple[Array, Array, Array, Array]  # unclipped, bounds, D
# The line search ends when the slope has fallen by this factor, and then takes
# its next guess if that is within this fraction of the length.
SEARCH_STEPS, SLOPE_REDUCTION, TRUSTED_CHANGE = 60, 10, 1 / 4
EXPANSION, CONTRACTION = 4, 8  # of the length, after a guess out of bounds
FULL_STEP = 1e-3  # a length this near 1 that crosses no kink is the minimum
OUTER_WORK, VARIABLE_WORK = 1 / 4, 10  # an entry of x x'; a variable in a step
LEAST_PIVOT = 1e-13  # of its diagonal entry: anything less is rounding


@compiled
def smoothed(
    target: Array,
    lower: Array,
    upper: Array,
    ridge: Array,
    scores: Array,
    anchor: Array,
    proximal: Array,
) -> Smooth:
    """The variables at these scores, with a proximal term at the anchor."""
    unclipped, D = np.empty(len(target)), np.empty(len(target))
    for i in range(len(target)):
        D[i] = 1 / (ridge[i] + proximal[i])
        unclipped[i] = D[i] * (target[i] - scores[i] + proximal[i] * anchor[i])
    return unclipped, lower, upper, D


@compiled
def settle(
    smooth: Smooth, anchor: Array, proximal: Array
) -> tuple[Array, float]:
    """The variables, and the most that the proximal term adds to a slope."""
    unclipped, lower, upper, _ = smooth
    a, most = np.empty(len(anchor)), 0.0
    for i in range(len(a)):
        a[i] = min(max(unclipped[i], lower[i]), upper[i])
        most = max(most, abs(proximal[i] * (a[i] - anchor[i])))
    return a, most


@compiled
def minimise(
    values: Array,
    columns: Any,
    starts: Array,
    rows: Array,
    smooth: Smooth,
    sums: Array,
    theta: Array,
    H: Array,
    weights: Array,
    most_steps: int,
    work: float,
) -> tuple[int, bool]:
    """Take steps within these limits; return how many, and if that is all.

    H is ``A.T @ diag(weights) @ A``, and is kept so from call to call.
    """
    unclipped, lower, upper, D = smooth
    m, k = len(weights), len(theta)
    d, moved = k - len(sums), np.empty(len(rows))
    for step in range(most_steps):
        coef, wanted = np.zeros(m), np.zeros(m)
        for i in range(len(rows)):
            a = min(max(unclipped[i], lower[i]), upper[i])
            coef[rows[i]] += a
            wanted[rows[i]] += D[i] if a == unclipped[i] else 0.0
        # Only the rows that crossed a kink change the matrix.
        crossed, count = np.empty(m, np.int64), 0
        for i in range(m):
            if wanted[i] != weights[i] and (work > 0 or count == 0):
                wanted[i], weights[i] = wanted[i] - weights[i], wanted[i]
                crossed[count], count = i, count + 1
                work -= OUTER_WORK * float(starts[i + 1] - starts[i]) ** 2
        add_outer_products(values, columns, starts, crossed[:count], wanted, H)
        if work <= 0:
            return step, False
        downhill, gain = combination(values, columns, starts, coef, k), 0.0
        for j in range(k):
            downhill[j] -= theta[j] if j < d else sums[j - d]
        change = _solve(H, d, downhill)
        for j in range(k):
            gain += change[j] * downhill[j]
        scores = times(values, columns, starts, change)
        for i in range(len(rows)):
            moved[i] = scores[rows[i]]
        length, kinks = advance(smooth, sums, theta, change, moved, gain)
        useful = False
        for j in range(k):
            useful |= abs(length * change[j]) > EPS * abs(theta[j])
        if not useful or kinks == 0 and abs(length - 1) < FULL_STEP:
            return step + 1, True
        work -= len(values) + VARIABLE_WORK * len(rows) + k**3 / 6
    return most_steps, False


@compiled(fastmath=REORDERED)
def advance(
    smooth: Smooth,
    sums: Array,
    theta: Array,
    change: Array,
    moved: Array,
    gain: float,
) -> tuple[float, int]:
    """A line search along ``change``, which changes the scores by ``moved``.

    The slope rises piecewise linearly from -gain. Moves theta to where it is
    small, and returns the step's length and the number of kinks crossed.
    """
    unclipped, lower, upper, D = smooth
    d, offset, curvature = len(theta) - len(sums), 0.0, 0.0
    for j in range(len(theta)):
        offset += change[j] * (theta[j] if j < d else sums[j - d])
        curvature += change[j] * change[j] if j < d else 0.0
    low, high, length, found = 0.0, math.inf, 1.0, 0.0
    for _ in range(SEARCH_STEPS if gain > 0 else 0):
        slope, bend = offset + length * curvature, curvature
        for i in range(len(moved)):
            wanted = unclipped[i] - length * D[i] * moved[i]
            a = lower[i] if wanted < lower[i] else wanted
            a = upper[i] if a > upper[i] else a
            slope -= a * moved[i]
            bend += D[i] * moved[i] * moved[i] if a == wanted else 0.0
        guess = length - slope / bend
        if abs(slope) <= gain / SLOPE_REDUCTION:
            trusted = abs(guess - length) < TRUSTED_CHANGE * length
            found = guess if trusted else length
            break
        low, high = (length, high) if slope < 0 else (low, length)
        if not low < guess < high:
            longer = min(math.sqrt(low * high), EXPANSION * low)
            guess = longer if low else high / CONTRACTION
        length, found = guess, low
    kinks = 0
    for i in range(len(moved)):
        old = unclipped[i]
        new = unclipped[i] = old - found * D[i] * moved[i]
        kinks += (old < lower[i]) != (new < lower[i])
        kinks += (old > upper[i]) != (new > upper[i])
    for j in range(len(theta)):
        theta[j] += found * change[j]
    return found, kinks


@compiled(fastmath=REORDERED)
def _solve(H: Array, d: int, y: Array) -> Array:
    """Solve (H + I on the first d) x = y by Cholesky, from H's upper half.

    A pivot that rounding has spoilt is raised, so x still goes downhill.
    """
    k = len(y)
    L, x = np.empty((k, k)), np.empty(k)
    for i in range(k):
        for j in range(i + 1):
            entry = H[j, i] + (i == j and i < d)
            for p in range(j):
                entry -= L[i, p] * L[j, p]
            L[i, j] = entry / L[j, j] if j < i else entry
        least = max(LEAST_PIVOT * abs(H[i, i]), 1.0 if i < d else 0.0)
        L[i, i], total = math.sqrt(max(L[i, i], least) or 1.0), y[i]
        for p in range(i):
            total -= L[i, p] * x[p]
        x[i] = total / L[i, i]
    for i in range(k - 1, -1, -1):
        x[i] /= L[i, i]
        for p in range(i):
            x[p] -= x[i] * L[i, p]
    return x
