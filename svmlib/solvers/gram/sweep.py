"""Visit a block of a kernel matrix tile by tile, without holding the GIL.

A tile is small enough to stay in a core's cache from the matrix product that
fills it to the sum that uses it.
"""

import math
from typing import NamedTuple

import numpy as np

from svmlib.arrays import Array
from svmlib.solvers.gram import sparse_products
from svmlib.solvers.gram.gaussian import gaussian
from svmlib.solvers.support.compilation import FUSED, REORDERED, compiled
from svmlib.solvers.support.tuning import TRANSPOSE_BLOCK

NARROW = 64  # with fewer columns, BLAS is quicker if we transpose for it
FAR = 32.0  # beyond this gamma |x|^2, |x|^2 - 2 x.z + |z|^2 loses digits
# A generous bound on that loss: last places for each term, and extra terms.
TERM_ULPS, EXTRA_TERMS = 8, 4
NEGLIGIBLE = 1e-18  # a kernel value that a tile may have flushed to zero
SPAN_EACH = 8  # stored columns this close together share their cache lines
ABSOLUTE, CHI_SQUARED, MINIMUM = range(3)  # terms that are not products
_NO_SLOTS, _NOTHING = np.arange(0), np.empty(0)


class Recipe(NamedTuple):
    """The shape of a tile, and the parameters of a kernel."""

    height: int
    width: int
    gamma: float
    terms: float  # in a typical sum over the features


class Outputs(NamedTuple):
    """``total += weights @ K`` or ``store[slots] = K``, from a column on.

    Whichever is not wanted has no weights, or no slots. With ``across``, a
    sum also does ``back += K @ across``, so that each value serves twice.
    """

    weights: Array
    total: Array
    slots: Array
    store: Array
    across: Array = _NOTHING
    back: Array = _NOTHING

    @classmethod
    def summing(cls, weights: Array, total: Array) -> "Outputs":
        return cls(weights, total, _NO_SLOTS, np.empty((0, 0), weights.dtype))

    @classmethod
    def storing(cls, store: Array, slots: Array | None = None) -> "Outputs":
        slots = np.arange(len(store)) if slots is None else slots
        return cls(np.empty(0, store.dtype), np.empty(0), slots, store)


@compiled(fastmath=FUSED)
def sweep(
    recipe: Recipe,
    term: int | None,
    power: tuple[float, int] | None,
    far: float | None,
    A: tuple,
    B: tuple,
    slot: Array,
    out: Outputs,
    left: int,
) -> None:
    """Send kernel(A, B) to the outputs, from column ``left`` on.

    A tile gets the inner products, or the sums of another ``term``. These
    are raised to a ``power``, (coef0, degree), or else exponentiated; points
    beyond ``far`` need extra care. A and B are (values, norms) if dense, and
    (values, columns, starts, norms) if sparse. Numba compiles only the
    branches that the arguments' types leave possible. ``slot`` is scratch
    space: a zero for each column, and is left so.
    """
    m, n = len(A[-1]), len(B[-1])
    height, width = min(recipe.height, m), min(recipe.width, n)
    room = sparse_products.aligned_zeros(height * width, A[0])
    for first in range(0, n, width):
        last = min(first + width, n)
        if len(B) == 2:
            narrow = B[0].shape[1] < NARROW or term is not None
            table = _transposed(B[0], first, last if narrow else first)
        else:
            strip = B[0], B[1], B[2][first : last + 1]
            table = sparse_products.transposed(strip, slot)
        for top in range(0, m, height):
            end = min(top + height, m)
            shape = end - top, last - first
            tile = room[: shape[0] * shape[1]].reshape(shape)
            if len(B) == 4:
                band = A[0], A[1], A[2][top : end + 1]
                sparse_products.rows_times_table(band, slot, table, tile)
            elif term is not None:
                _sum_terms(term, A[0][top:end], table, tile)
            elif narrow:
                np.dot(A[0][top:end], table, tile)
            else:
                np.dot(A[0][top:end], B[0][first:last].T, tile)
            if power is not None:
                _polynomial(recipe.gamma, power[0], power[1], tile)
            else:
                gaussian(tile, A[-1][top:end], B[-1][first:last], recipe.gamma)
            if far is not None:
                _recompute_far(recipe, far, A, top, B, first, tile)
            deliver(tile, out, top, left + first)
        if len(B) == 4:
            for k in range(np.uint64(B[2][first]), np.uint64(B[2][last])):
                slot[B[1][k]] = 0


@compiled(fastmath=FUSED)
def sweep_stored(
    K: Array, rows: Array, columns: Array, out: Outputs, left: int
) -> None:
    """The same for ``K[np.ix_(rows, columns)]``, with unsigned columns."""
    first, last = np.int64(columns.min()), np.int64(columns.max()) + 1
    if not len(out.slots) and last - first < SPAN_EACH * len(columns):
        sums = np.zeros(last - first)
        add_rows(K, rows, out.weights, first, sums)
        for j in range(len(columns)):
            out.total[left + j] += sums[np.int64(columns[j]) - first]
        return
    room = np.empty((4, len(columns)))
    for top in range(0, len(rows), len(room)):
        tile = room[: len(rows) - top]
        for i in range(len(tile)):
            source = K[rows[top + i]]
            for j in range(len(columns)):
                tile[i, j] = source[columns[j]]
        deliver(tile, out, top, left)


@compiled(fastmath=FUSED)
def add_rows(
    K: Array, rows: Array, coef: Array, left: int, total: Array
) -> None:
    """``total += coef @ K[rows]``, from column ``left`` on."""
    whole = len(rows) - len(rows) % 4
    for k in range(0, whole, 4):  # four at a time: fewer writes to the total
        P, Q = K[rows[k]][left:], K[rows[k + 1]][left:]
        R, S = K[rows[k + 2]][left:], K[rows[k + 3]][left:]
        p, q, r, s = coef[k], coef[k + 1], coef[k + 2], coef[k + 3]
        for j in range(len(total)):
            total[j] += (p * P[j] + q * Q[j]) + (r * R[j] + s * S[j])
    for k in range(whole, len(rows)):
        P, p = K[rows[k]][left:], coef[k]
        for j in range(len(total)):
            total[j] += p * P[j]


@compiled(fastmath=FUSED)
def deliver(tile: Array, out: Outputs, top: int, left: int) -> None:
    """Use the tile whose corner is row ``top``, column ``left``."""
    height, width = tile.shape
    if len(out.slots):
        for i in range(height):
            row = out.store[out.slots[top + i]][left:]
            for j in range(width):
                row[j] = tile[i, j]
        return
    sums, w = np.zeros(width, tile.dtype), out.weights[top:]
    for i in range(height // 4):  # four at a time: fewer writes to the sums
        k = 4 * i
        p, q, r, s = w[k], w[k + 1], w[k + 2], w[k + 3]
        for j in range(width):
            pair = p * tile[k, j] + q * tile[k + 1, j]
            sums[j] += pair + (r * tile[k + 2, j] + s * tile[k + 3, j])
    for i in range(height - height % 4, height):
        for j in range(width):
            sums[j] += w[i] * tile[i, j]
    total = out.total[left:]
    for j in range(width):
        total[j] += sums[j]
    if len(out.across):
        _add_row_sums(tile, out.across[left:], out.back[top:])


@compiled(fastmath=REORDERED)
def _add_row_sums(tile: Array, weights: Array, totals: Array) -> None:
    for i in range(len(tile)):
        total = 0.0
        for j in range(tile.shape[1]):
            total += tile[i, j] * weights[j]
        totals[i] += total


@compiled
def mirror(K: Array, first: int, last: int) -> None:
    """Copy these columns' entries above ``first`` into the same rows."""
    for top in range(0, first, TRANSPOSE_BLOCK):
        for j in range(first, last):
            for i in range(top, min(top + TRANSPOSE_BLOCK, first)):
                K[np.uint64(j), np.uint64(i)] = K[np.uint64(i), np.uint64(j)]


@compiled
def compensated_add(
    K: Array, coef: Array, total: Array, lost: Array, squares: Array
) -> None:
    """Add up ``coef @ K``, what rounding lost, and the squared terms."""
    for i in range(len(K)):
        for j in range(len(total)):
            term = coef[i] * K[i, j]
            new = total[j] + term
            added = new - total[j]
            lost[j] += (total[j] - (new - added)) + (term - added)
            total[j] = new
            squares[j] += term * term


@compiled(fastmath=FUSED)
def _transposed(B: Array, first: int, last: int) -> Array:
    n, d = last - first, B.shape[1]
    table = sparse_products.aligned_zeros(d * n, B).reshape((d, n))
    for j in range(n):
        for k in range(d):
            table[k, j] = B[first + j, k]
    return table


@compiled(fastmath=FUSED)
def _sum_terms(term: int, A: Array, table: Array, tile: Array) -> None:
    """Fill the tile with the sum of the minima, or with minus a distance."""
    tiny = np.finfo(tile.dtype).tiny  # makes 0 / 0 come out as 0
    for i in range(len(tile)):
        row = tile[i]
        row[:] = 0
        for k in range(len(table)):
            x, z = A[i, k], table[k]
            if term == ABSOLUTE:
                for j in range(len(row)):
                    row[j] -= abs(x - z[j])
            elif term == MINIMUM:
                for j in range(len(row)):
                    row[j] += x if x < z[j] else z[j]
            else:
                for j in range(len(row)):
                    row[j] -= (x - z[j]) * ((x - z[j]) / (x + z[j] + tiny))


@compiled(fastmath=FUSED)
def _polynomial(gamma: float, coef0: float, degree: int, tile: Array) -> None:
    base = np.empty(tile.shape[1], tile.dtype)
    for i in range(len(tile)):
        row = tile[i]
        for j in range(len(row)):
            base[j] = gamma * row[j] + coef0
            row[j] = base[j]
        for _ in range(degree - 1):
            for j in range(len(row)):
                row[j] *= base[j]


@compiled(fastmath=FUSED)
def _recompute_far(
    recipe: Recipe,
    far: float,
    A: tuple,
    top: int,
    B: tuple,
    first: int,
    tile: Array,
) -> None:
    """Redo from differences the values that cancellation may have spoilt.

    They belong to two points near each other and far from the origin.
    """
    ulps = TERM_ULPS * (recipe.terms + EXTRA_TERMS)
    rounding = ulps * np.finfo(tile.dtype).eps
    for i in range(len(tile)):
        norm, row = A[-1][top + i], tile[i]
        if norm <= far:
            continue
        harmless = far / 2 / norm * math.exp(-rounding * norm) - NEGLIGIBLE
        doubtful = 0
        for j in range(len(row)):
            doubtful += not row[j] < harmless
        for j in range(len(row) if doubtful else 0):
            if row[j] < harmless:
                continue
            square = 0.0
            if len(B) == 2:
                x, z = A[0][top + i], B[0][first + j]
                for k in range(len(x)):
                    square += (x[k] - z[k]) ** 2
            else:
                square = sparse_products.squared_distance(
                    A[:3], top + i, B[:3], first + j
                )
            row[j] = math.exp(-recipe.gamma * square)
