"""The first try of `dense`, for every pair of classes in one compiled loop.

With many classes there are thousands of tiny problems. The classes are cut
into groups, and the pairs between two groups share one kernel matrix.
"""

from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np

from svmlib.arrays import Array
from svmlib.solvers.certificate import (
    Report,
    Solution,
    measure,
    score_rounding,
)
from svmlib.solvers.gram import Gram
from svmlib.solvers.kernel.dense import (
    PIVOT_WORK,
    cautious_lengths,
    gather,
    optimise,
    times,
)
from svmlib.solvers.support.compilation import compiled
from svmlib.solvers.support.threads import parallel_map
from svmlib.solvers.support.tuning import matrix_side

# The columns of `Pairs.table`. Without nu, the two intercepts are the same.
NEGATIVE, POSITIVE, PRIMAL, DUAL, VIOLATION, STEPS = range(6)
PAIR_WORK, VALUE_WORK = 2000, 3  # for a pair, and for an entry of its matrix


@dataclass(frozen=True)
class Pairs:
    """The solutions of the pairs (0, 1), (0, 2), ..., (1, 2), ... of classes.

    Class k is ``edges[k]:edges[k + 1]``, and is negative against later ones.
    """

    edges: Array
    coef: Array  # a sample's column: its a against each other class in turn
    table: Array  # a row for each pair; the violation is infinite until tried

    @classmethod
    def unsolved(cls, edges: Array) -> "Pairs":
        c = len(edges) - 1
        table = np.zeros((c * (c - 1) // 2, STEPS + 1))
        table[:, VIOLATION] = np.inf
        return cls(edges, np.zeros((edges[-1], c - 1)).T, table)

    def members(self, k: int) -> slice:
        return slice(self.edges[k], self.edges[k + 1])

    def store(self, i: int, j: int, rows: Array, solution: Solution) -> None:
        """Enter a solution on these samples of the classes i and j."""
        self.coef[np.where(rows < self.edges[j], j - 1, i), rows] = solution.a
        proof = solution.certificate
        self.table[pair_number(i, j, len(self.edges) - 1)] = (
            *solution.intercepts[[0, -1]],
            *(proof.primal, proof.dual, proof.violation, solution.steps),
        )


def pair_sums(coef: Array, edges: Array, M: Array) -> Array:
    """For each pair, the sum of M's rows weighted by its coefficients."""
    by_sample, M = np.ascontiguousarray(coef.T), np.ascontiguousarray(M)
    if by_sample.shape != (edges[-1], len(edges) - 2) or len(M) != edges[-1]:
        raise ValueError("The coefficients do not fit the classes' sizes.")
    return _pair_sums(by_sample, edges, M).T


@compiled
def _pair_sums(by_sample: Array, edges: Array, M: Array) -> Array:
    c, width = len(edges) - 1, M.shape[1]
    sums, part = np.zeros((width, c * (c - 1) // 2)), np.empty((width, c - 1))
    for k in range(c):
        first, last = edges[k], edges[k + 1]
        np.dot(M[first:last].T, by_sample[first:last], part)
        for p in range(width if last > first else 0):
            pair, row = k - 1, sums[p]
            for i in range(k):
                row[np.uint64(pair)] += part[p, i]
                pair += c - i - 2
            later, rest = row[pair + 1 :], part[p][k:]
            for j in range(len(rest)):
                later[j] += rest[j]
    return sums


@compiled(inline=True)
def pair_number(i: int, j: int, classes: int) -> int:
    """The place of the pair (i, j), for i < j."""
    return i * (2 * classes - i - 1) // 2 + j - i - 1


def try_pairs(
    gram: Gram,
    pairs: Pairs,
    costs: Array,
    nu: float,
    tol: float,
    aim: float,
    most_variables: int,
    cache_bytes: float,
    report: Report,
) -> None:
    """Fill in the pairs that have at most ``most_variables``.

    The problem is `problem.classification` if ``nu`` is 0, and otherwise
    `problem.nu_classification`, with the costs as its weights. ``aim`` is a
    smaller tolerance to try for.
    """
    tuning, sizes = gram.tuning, pairs.edges[1:] - pairs.edges[:-1]
    small = (sizes + sizes.min() <= most_variables).nonzero()[0]
    if len(small) < 2:
        return
    groups, ends = [small], sizes[small].cumsum()
    shared_samples = min(tuning.shared_samples, matrix_side(cache_bytes))
    held = gram.held() if len(small) == len(sizes) else None
    if held is None and ends[-1] > max(shared_samples, most_variables):
        number = 2 * ends // max(shared_samples, most_variables)
        groups = np.split(small, np.flatnonzero(np.diff(number)) + 1)
    options = nu, tol, aim, tuning.smo_steps_each, most_variables
    for first, second in combinations_with_replacement(groups, 2):
        classes = first if first is second else np.append(first, second)
        if len(classes) < 2:
            continue
        starts = np.zeros(len(sizes), int)  # of each class, in K
        starts[classes] = sizes[classes].cumsum() - sizes[classes]
        rows = (pairs.edges[:-1] - starts)[classes].repeat(sizes[classes])
        rows += np.arange(len(rows))
        K = gram.block(rows, rows) if held is None else held
        shared = K, cautious_lengths(gram)[rows], starts
        size = 2 * len(rows) / len(classes)
        work = PAIR_WORK + VALUE_WORK * size**2

        def task(
            run: range,
            shared: tuple = shared,
            first: Array = first,
            second: Array = second,
        ) -> None:
            report(1.0)
            _solve_run(
                run.start, run.stop, first, second, *shared, pairs.edges,
                costs, pairs.coef.T, pairs.table, *options,
                PIVOT_WORK if aim < tol else None,
            )  # fmt: skip

        total = len(first) * len(second)
        step = int(2 * tuning.thread_work / work) + 1
        runs = [range(k, min(k + step, total)) for k in range(0, total, step)]
        parallel_map(task, runs, len(classes) > 2 and len(runs) > 2)
        del K, shared, task  # free this matrix before the next is made


@compiled
def _solve_run(
    begin: int,
    end: int,
    first: Array,
    second: Array,
    K: Array,
    lengths: Array,
    starts: Array,
    edges: Array,
    costs: Array,
    by_sample: Array,
    table: Array,
    nu: float,
    tol: float,
    aim: float,
    steps_each: int,
    most_variables: int,
    pivot_work: float | None,
) -> None:
    """Solve a run of the pairs with i in ``first`` and j in ``second``."""
    room, groups = np.empty(0), np.zeros(3 if nu else 2, np.int64)
    for place in range(begin, end):
        i, j = first[place // len(second)], second[place % len(second)]
        split = edges[i + 1] - edges[i]
        n = split + edges[j + 1] - edges[j]
        if j <= i or n > most_variables:
            continue
        groups[1] = split
        groups[-1] = n
        rows, own, total = np.empty(n, np.int64), np.zeros((6, n)), 0.0
        y, lower, upper, start, a = own[0], own[1], own[2], own[3], own[4]
        for k in range(n):
            if k < split:
                rows[k], lower[k] = starts[i] + k, -costs[edges[i] + k]
            else:
                rows[k] = starts[j] + k - split
                upper[k] = costs[edges[j] + k - split]
            own[5, k], total = lengths[rows[k]], total + upper[k] - lower[k]
        left = nu * total / 2
        for k in range(n):
            left = nu * total / 2 if k == split else left
            sign, alpha = -1.0 if k < split else 1.0, upper[k] - lower[k]
            alpha = left if left < alpha else alpha
            y[k], left = 0.0 if nu else sign, left - alpha
            a[k] = start[k] = sign * alpha
        part = K
        if n < len(K):
            room = room if len(room) >= n * n else np.empty(n * n)
            part = gather(K, rows, room)
        result, unit, steps = table[pair_number(i, j, len(edges) - 1)], 1.0, 0
        for _ in range(2):
            taken = optimise(
                part, y, a, lower, upper, groups, unit, tol, aim,
                steps_each, pivot_work,
            )  # fmt: skip
            scores = times(part, a)
            rounding = score_rounding(own[5], a, scores)
            dual, gap, violation = measure(
                y, lower, upper, start, groups, 0.0, a, scores, rounding,
                result,
            )  # fmt: skip
            result[POSITIVE], steps = result[len(groups) - 2], steps + taken
            # With nu, the violation counts in units of the margin.
            unit = (result[NEGATIVE] - result[POSITIVE]) / 2 if nu else 1.0
            violation = violation / unit if unit > 0 else np.inf
            if violation <= aim or not (nu and unit > 0):
                break
        result[PRIMAL], result[DUAL] = dual + gap, dual
        result[VIOLATION], result[STEPS] = violation, steps
        for k in range(n):
            if k < split:
                by_sample[edges[i] + k, j - 1] = a[k]
            else:
                by_sample[edges[j] + k - split, i] = a[k]
