"""From a solver's iterate to a model in the caller's terms, with its proof."""

import math

import numpy as np

from svmlib.arrays import EPS, Array
from svmlib.solvers.certificate import Certificate, Solution, best_intercept
from svmlib.solvers.linear.design import Design
from svmlib.solvers.problem import fill
from svmlib.solvers.support.compilation import REORDERED, compiled
from svmlib.solvers.support.tuning import NOISE_FACTOR

SUM_ROUNDING = 64 * EPS  # a generous error for a sum, relative to its terms
SUM_SLACK = 16 * EPS  # the error that an equality may keep, likewise
ZERO_LENGTH = 1e-12  # of w, relative to the terms that it is the sum of
# The margin counts as hard if its variables use under this part of their box,
# or, with a squared loss, if no slack is over this.
HARD_FRACTION, HARD_SLACK = 0.1, 1e-4
CLEARANCES = 1, 1 / 16  # of the margin, in roundings: a safe one, a cheap one


def certify(
    design: Design,
    a: Array,
    w: Array,
    tol: float,
    steps: int,
    outward: Array | None = None,
    scores: Array | None = None,
) -> Solution:
    """Make ``a`` feasible, give ``w`` its best intercepts, and bound the gap.

    ``outward`` is a change of w that moves the points on the margin one unit
    to their safe side. A classifier needs none: w itself is one. A solver
    that has just computed the ``scores`` of w afresh may pass them.
    """
    problem = design.problem
    scores = scores_of(design, w) if scores is None else scores
    a = feasible(design, a, scores)
    combined = design.combine(a)[: design.d]
    dual = a @ (design.target - design.ridge * a / 2) - combined @ combined / 2
    if not design.groups:  # nothing was centred, so offsets cancel in the sums
        dual -= 2 * NOISE_FACTOR * design.rounding(w) * np.abs(a).sum()

    def model(w: Array, scores: Array, dual: float = float(dual)) -> Solution:
        intercepts, loss, violation = loss_of(design, a, w, scores)
        if problem.learns_margin:
            # The scores may be too large for float64 to resolve tol. Count
            # what rounding does not explain.
            rounding = SUM_ROUNDING * float(np.abs(w) @ design.largest_entries)
            violation = max(violation - rounding, 0.0)
        primal = float(w @ w) / 2 + loss
        certificate = Certificate(primal, dual, violation / problem.unit)
        return Solution(a, intercepts, certificate, steps, w)

    plain = model(w, scores)
    if problem.learns_margin:
        # If the optimum is w = 0, nothing else will do: the gap is relative.
        if _is_zero(design, plain, combined):
            return model(0 * w, 0 * scores, 0.0)
        return min(plain, model(0 * w, 0 * scores), key=rank)
    outward = w if design.is_classifier else outward
    if outward is None or not _margin_is_hard(a, *design.variables[1:]):
        return plain

    # A point that misses the margin by a rounding is charged C times that,
    # which can swamp the objective. Clearing the margin costs far less.
    size = np.abs(w) @ (design.largest_entries + np.abs(design.centre))
    rounding = NOISE_FACTOR * EPS * (size + abs(design.level) + problem.unit)
    miss = plain.certificate.violation * problem.unit + 2 * problem.rounding
    best = plain
    for clearance in CLEARANCES:
        wider = w + (miss + clearance * rounding) * outward
        cleared = model(wider, scores_of(design, wider))
        if error(cleared) <= tol:
            return cleared
        best = min(best, cleared, key=error)
    return best


def loss_of(
    design: Design, a: Array, w: Array, scores: Array
) -> tuple[Array, float, float]:
    """The stored intercepts, the loss that they give, and the violation."""
    intercepts = np.empty(len(design.groups))
    loss, violation = _measure(
        *design.variables, design.edges, design.totals, a, scores,
        *design.shift(w),
        0.0 if design.squared else design.rounding(w), intercepts,
    )  # fmt: skip
    return intercepts, loss, violation


def error(solution: Solution) -> float:
    """The least tolerance that a solution meets; infinite after overflow."""
    certificate = solution.certificate
    total = certificate.primal + certificate.dual + certificate.violation
    return certificate.error if math.isfinite(total) else math.inf


def rank(solution: Solution) -> tuple[float, float, float]:
    """A key that sorts the best solution first."""
    if error(solution) == math.inf:
        return math.inf, math.inf, math.inf
    # No violation makes a model worse than w = 0, which often has a gap of 1.
    # While the primal value is 0, every relative gap is 1.
    certificate = solution.certificate
    return min(error(solution), 1.0), certificate.gap, -certificate.dual


def feasible(design: Design, a: Array, scores: Array) -> Array:
    """Restore each group's sum, moving only free variables if they suffice."""
    if design.n > design.m:  # a tube's two variables may cancel: net them
        a = design.per_sample(a)[design.rows]
    a = design.clipped(a)
    for group, total in zip(design.groups, design.totals, strict=True):
        part, low, high = a[group], design.lower[group], design.upper[group]
        for _ in range(2):  # the second time, for the rounding of the first
            if not (lack := _spread_over_free(part, low, high, total)):
                break
            v, sign = design.target[group] - scores[group], np.sign(lack)
            order = np.argsort(-sign * v)  # the largest violation first
            room = high - part if lack > 0 else part - low
            room = np.minimum(room, abs(lack))
            part[order] += sign * fill(room[order], abs(lack))
            np.clip(part, low, high, out=part)
    return a


def scores_of(design: Design, w: Array) -> Array:
    return design.scores(np.concatenate([w, np.zeros(len(design.groups))]))


def _is_zero(design: Design, solution: Solution, combined: Array) -> bool:
    """Whether A.T @ a is pure rounding, and w does no better than zero."""
    assert solution.w is not None
    size, length = np.abs(solution.a), np.linalg.norm(combined)
    largest = size.sum() * design.largest_entries
    if length > ZERO_LENGTH * np.linalg.norm(largest):
        return False  # spares the pass below
    terms = (design.per_sample(size) @ abs(design.A))[: design.d]
    noise = SUM_ROUNDING * (np.abs(solution.w) @ largest)
    beaten = solution.certificate.primal < -noise
    return bool(length <= ZERO_LENGTH * np.linalg.norm(terms) and not beaten)


@compiled(fastmath=REORDERED)
def _spread_over_free(
    a: Array, lower: Array, upper: Array, total: float
) -> float:
    """Move the sum of a towards total; return any lack beyond rounding."""
    for last in False, False, True:  # a move leaves rounding for the next
        lack, room, size = total, 0.0, 0.0
        for i in range(len(a)):
            lack, size = lack - a[i], size + abs(a[i])
            room += min(a[i] - lower[i], upper[i] - a[i])
        if last or room == 0 or abs(lack) <= EPS * size:
            break
        part = max(min(lack / room, 1.0), -1.0)
        for i in range(len(a)):
            a[i] += part * min(a[i] - lower[i], upper[i] - a[i])
            a[i] = min(max(a[i], lower[i]), upper[i])
    return lack if abs(lack) > SUM_SLACK * size else 0.0


@compiled
def _margin_is_hard(
    a: Array, lower: Array, upper: Array, ridge: Array
) -> bool:
    """Whether the points on the margin cost far less than they might."""
    box = used = slack = 0.0
    for i in range(len(a)):
        slack = max(slack, ridge[i] * abs(a[i]))
        if lower[i] < a[i] < upper[i]:
            box, used = box + upper[i] - lower[i], used + abs(a[i])
    return slack < HARD_SLACK and used < HARD_FRACTION * box


@compiled
def _measure(
    target: Array,
    lower: Array,
    upper: Array,
    ridge: Array,
    edges: Array,
    totals: Array,
    a: Array,
    scores: Array,
    shift: float,
    shift_error: float,
    rounding: float,
    intercepts: Array,
) -> tuple[float, float]:
    """Fill in the intercepts; return P - |w|^2 / 2 and the KKT violation."""
    value = violation = 0.0
    for g in range(max(len(totals), 1)):
        first, n = edges[g], edges[g + 1] - edges[g] if len(totals) else len(a)
        v, rise, fall = np.empty(n), np.empty(n), np.empty(n)
        highest, lowest, named, weight = -math.inf, math.inf, 0.0, 0.0
        size, doubt = 0.0, np.empty(n)  # in the direction that hurts
        for k in range(n):
            i = first + k
            doubt[k] = rounding + EPS / 2 * (abs(target[i]) + abs(scores[i]))
            doubt[k] *= 1 if upper[i] > 0 else -1
            v[k], size = target[i] - scores[i], size + abs(a[i])
            rise[k], fall[k] = upper[i] - a[i], a[i] - lower[i]
            slope = v[k] - ridge[i] * a[i]
            highest = max(highest, slope if rise[k] > 0 else -math.inf)
            lowest = min(lowest, slope if fall[k] > 0 else math.inf)
            if ridge[i] and a[i]:  # each of these names the same intercept
                named, weight = named + slope / ridge[i], weight + 1 / ridge[i]
        b = 0.0
        if len(totals):
            violation = max(violation, highest - lowest)
            if not ridge[first]:
                b = best_intercept(v + 2 * doubt, rise, fall, size)
            else:
                b = named / weight if weight else (highest + lowest) / 2
            intercepts[g] = (b - shift) - shift_error
            b = (intercepts[g] + shift) + shift_error
            value += b * totals[g]
        else:
            violation = max(violation, max(highest, -lowest))
        for k in range(n):
            i, r = first + k, v[k] - b
            if ridge[i]:
                slope = min(max(r / ridge[i], lower[i]), upper[i])
                value += slope * (r - ridge[i] * slope / 2)
            else:
                r += doubt[k]
                value += max(upper[i] * r, lower[i] * r)
    return value, violation
