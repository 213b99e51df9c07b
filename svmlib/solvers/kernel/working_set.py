"""The compiled steps of decomposition: choose a working set, and solve it.

Everything is in the signed variables of `DualProblem`, where
``v = target - K a`` and group g is ``edges[g]:edges[g + 1]``.
"""

from typing import Any, TypeAlias

import numpy as np

from svmlib.arrays import Array
from svmlib.solvers.support.compilation import FUSED, REORDERED, compiled
from svmlib.solvers.support.tuning import LEAST_CURVATURE, POSITION_BITS, TINY

State: TypeAlias = tuple[Array, Array, Array, Array, Array]

INDEX_BITS = 2**POSITION_BITS - 1
SNAP = 1 + 1e-13  # a step this close to a bound lands on it
# Fractions of the violation that would just meet tol: to stop at, to aim for.
STOP_FRACTION, AIM_FRACTION = 0.8, 0.4
PILES_EACH, BISECTIONS = 6, 16  # for each violator wanted; of their level
NOTHING = np.iinfo(np.int64).min
FLAT_ULPS = 4  # curvature of fewer units in the last place is rounding


@compiled(fastmath=FUSED)
def _bits(x: float) -> Any:
    """An integer that sorts as x does, if x is not negative."""
    return np.float64(x).view(np.int64)


@compiled(fastmath=FUSED)
def _key(x: float) -> int:
    """The same for any x: the maximum of integers vectorises."""
    bits = _bits(x)
    return bits ^ ((bits >> 63) & ~NOTHING)


@compiled(fastmath=FUSED)
def _value(key: int) -> float:
    return np.int64(key ^ ((key >> 63) & ~NOTHING)).view(np.float64)


@compiled(fastmath=FUSED)
def extremes(
    v: Array, a: Array, lower: Array, upper: Array
) -> tuple[float, float]:
    """The highest v that may rise and the lowest v that may fall."""
    highest = lowest = _key(-np.inf)
    for k in range(len(v)):
        highest = max(highest, _key(v[k] if a[k] < upper[k] else -np.inf))
        lowest = max(lowest, _key(-v[k] if a[k] > lower[k] else -np.inf))
    return _value(highest), -_value(lowest)


@compiled(fastmath=REORDERED)
def survey(
    v: Array, a: Array, lower: Array, upper: Array, edges: Array
) -> tuple[float, float]:
    """The KKT violation, and P - D with b the mean v of the free variables."""
    violation = gap = 0.0
    for g in range(len(edges) - 1):
        own = slice(edges[g], edges[g + 1])
        vs, x, low, up = v[own], a[own], lower[own], upper[own]
        highest, lowest = extremes(vs, x, low, up)
        if highest <= lowest:
            continue
        total, count = (highest + lowest) / 2, 1.0
        for k in range(len(vs)):
            free = np.float64((low[k] < x[k]) & (x[k] < up[k]))
            total += free * vs[k]
            count += free
        b = total / count
        for k in range(len(vs)):
            r = vs[k] - b
            gap += max(r * (up[k] - x[k]), r * (low[k] - x[k]))
        violation = max(violation, highest - lowest)
    return violation, gap


@compiled(fastmath=FUSED)
def next_goal(
    violation: float, gap: float, dual: float, unit: float, tol: float
) -> float:
    """The violation to aim for, or 0 if tol is met with a little to spare.

    The gap is taken to fall in proportion to the violation.
    """
    enough = tol * min(unit, violation * abs(dual) / max(gap, TINY))
    met = violation <= STOP_FRACTION * enough
    return 0.0 if met else max(AIM_FRACTION * enough, TINY)


@compiled(fastmath=FUSED)
def worst_violators(state: State, count: int) -> Array:
    """Of ``count``, a like number for each group and side; padded with -1."""
    v, a, lower, upper, edges = state
    groups = len(edges) - 1
    chosen = np.full((groups, 2, max(count // (2 * groups), 1)), -1)
    for g in range(len(edges) - 1):
        own = slice(edges[g], edges[g + 1])
        highest, lowest = extremes(v[own], a[own], lower[own], upper[own])
        _nearly_highest(1.0, v, a, upper, own, lowest, highest, chosen[g, 0])
        _nearly_highest(-1.0, v, a, lower, own, highest, lowest, chosen[g, 1])
    return chosen.ravel()


@compiled(fastmath=FUSED)
def _nearly_highest(
    sign: float,
    v: Array,
    a: Array,
    bound: Array,
    own: slice,
    floor: float,
    top: float,
    chosen: Array,
) -> None:
    """Choose by ``sign * v``, beyond the floor, among those off this bound.

    Sorting would not vectorise. The variables are dealt into piles, and
    bisection finds the level that just enough of the piles' best exceed.
    """
    low, high, piles = sign * floor, sign * top, PILES_EACH * len(chosen)
    best, names = np.full(piles, low), np.full(piles, -1)
    for first in range(own.start, own.stop, piles):
        for p in range(min(piles, own.stop - first)):
            k = np.uint64(first + p)
            if (sign * v[k] > best[p]) & (a[k] != bound[k]):
                best[p], names[p] = sign * v[k], first + p
    for _ in range(BISECTIONS):
        middle, above = (low + high) / 2, 0
        for p in range(piles):
            above += best[p] > middle
        low, high = (middle, high) if above > len(chosen) else (low, middle)
    count = 0
    for least, most in (high, np.inf), (low, high):
        for p in range(piles):
            if count < len(chosen):
                wanted = (least < best[p]) & (best[p] <= most)
                chosen[count] = names[p] if wanted else -1
                count += wanted


@compiled(fastmath=FUSED)
def second_order_smo(
    K: Array,
    v: Array,
    a: Array,
    lower: Array,
    upper: Array,
    edges: Array,
    goal: float,
    most_steps: int,
) -> int:
    """Step on pairs, changing a and v, until the violation is at most goal.

    The last bits of a key carry a position, so a maximum finds an argmax.
    """
    n, flat = len(v), FLAT_ULPS * np.finfo(K.dtype).eps
    # What is added to v so that a variable at its bound is never chosen.
    no_rise, no_fall, diagonal = np.empty(n), np.empty(n), np.empty(n)
    for k in range(n):
        no_rise[k] = 0.0 if a[k] < upper[k] else -np.inf
        no_fall[k] = 0.0 if a[k] > lower[k] else np.inf
        diagonal[k] = K[k, k]
    i, j, s, step = np.uint64(0), np.uint64(0), 0.0, 0
    while True:
        violation, rose, fell = 0.0, i, j
        for g in range(len(edges) - 1):
            group = range(np.uint64(edges[g]), np.uint64(edges[g + 1]))
            highest: Any = NOTHING
            for k in group:  # finish the last step while choosing the next
                v[k] -= s * (np.float64(K[rose, k]) - K[fell, k])
                key = _key(v[k] + no_rise[k])
                highest = max(highest, key & ~INDEX_BITS | np.int64(k))
            first = np.uint64(highest & INDEX_BITS)
            top, own = v[first] + no_rise[first], diagonal[first]
            steepest = best = 0
            for k in group:  # the partner of most gain, slope^2 / eta
                slope = top - (v[k] + no_fall[k])
                slope = slope if slope > 0 else 0.0
                eta = abs(own + diagonal[k] - 2.0 * K[first, k])
                key = _bits(slope * slope / (eta + LEAST_CURVATURE))
                best = max(best, key & ~INDEX_BITS | np.int64(k))
                steepest = max(steepest, _bits(slope))
            if _value(steepest) > violation:
                violation = _value(steepest)
                i, j = first, np.uint64(best & INDEX_BITS)
        useful = v[i] > v[j] and a[j] > lower[j]
        if violation <= goal or step >= most_steps or not useful:
            return step
        scale = abs(diagonal[i]) + abs(diagonal[j])
        eta = max(diagonal[i] + diagonal[j] - 2.0 * K[i, j], flat * scale)
        rise, fall = upper[i] - a[i], a[j] - lower[j]
        s, step = min((v[i] - v[j]) / (eta + TINY), rise, fall), step + 1
        a[i] = upper[i] if s * SNAP >= rise else a[i] + s
        a[j] = lower[j] if s * SNAP >= fall else a[j] - s
        for moved in i, j:
            no_rise[moved] = 0.0 if a[moved] < upper[moved] else -np.inf
            no_fall[moved] = 0.0 if a[moved] > lower[moved] else np.inf


@compiled
def choose(
    state: State, recent: Array, size: int, offset: int
) -> tuple[Array, Array]:
    """A working set, in order of priority and in order of position.

    Half are the worst violators; then come recent ones that are still free;
    then an even spread. The worst violators lie close together, and on noisy
    data they can only move far if the set has partners from elsewhere.
    """
    _, a, lower, upper, _ = state
    n, count, taken = len(a), 0, np.zeros(len(a), np.bool_)
    chosen = np.empty(size, np.int64)
    for i in worst_violators(state, size // 2):
        if i >= 0 and not taken[i]:
            chosen[count], taken[i], count = i, True, count + 1
    for i in recent:
        if count < size and not taken[i] and lower[i] < a[i] < upper[i]:
            chosen[count], taken[i], count = i, True, count + 1
    spare = size - count
    for k in range(spare):
        i = (offset + k * n // spare) % n
        if not taken[i]:
            chosen[count], taken[i], count = i, True, count + 1
    return chosen[:count], _positions(taken)


@compiled
def chunk(state: State, count: int) -> Array:
    """The free variables and the worst violators, in order of position."""
    _, a, lower, upper, _ = state
    taken = np.empty(len(a), np.bool_)
    for i in range(len(a)):
        taken[i] = (lower[i] < a[i]) & (a[i] < upper[i])
    for i in worst_violators(state, count):
        taken[i] |= i >= 0
    return _positions(taken)


@compiled
def _positions(marked: Array) -> Array:
    """``np.flatnonzero(marked)``, without a branch to mispredict."""
    found, count = np.empty(len(marked) + 1, np.int64), 0
    for i in range(len(marked)):
        found[count] = i
        count += marked[i]
    return found[:count]


@compiled
def solve_set(
    K: Array,
    chosen: Array,
    state: State,
    goal: float,
    most_steps: int,
) -> tuple[int, float, Array]:
    """SMO on the chosen variables of a state (v, a, lower, upper, edges).

    Changes a but not v. Returns the steps, the gain and the change in a.
    """
    v, a, lower, upper, edges = state
    own, bounds = np.empty((4, len(chosen))), np.zeros(len(edges), np.int64)
    for k, i in enumerate(chosen):
        own[0, k], own[1, k] = v[i], a[i]
        own[2, k], own[3, k] = lower[i], upper[i]
        for g in range(len(edges)):
            bounds[g] += i < edges[g]
    steps = second_order_smo(
        K, own[0], own[1], own[2], own[3], bounds, goal, most_steps
    )
    gain, change = 0.0, np.empty(len(chosen))
    for k, i in enumerate(chosen):
        change[k], a[i] = own[1, k] - a[i], own[1, k]
        gain += change[k] * (own[0, k] + v[i]) / 2
    return steps, gain, change
