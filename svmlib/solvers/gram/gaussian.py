"""From a tile of inner products to the RBF kernel, in vector instructions."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numba import types
from numba.extending import overload
from numpy.polynomial import Chebyshev, Polynomial
from scipy.special import factorial

from svmlib.arrays import Array
from svmlib.solvers.support.compilation import FUSED

SINGLE_DEGREE, DOUBLE_DEGREE = 5, 11  # odd; within a few last places
HEADROOM_BITS = 30  # keeps products of a value from being subnormal, and slow


def gaussian(
    tile: Array, norms_a: Array, norms_b: Array, gamma: float
) -> None:
    """Turn each x.z into exp(-gamma |x - z|^2), in place.

    This is the definition; compiled callers get the loop below.
    """
    squares = norms_a[:, None] + norms_b - 2 * tile
    tile[:] = np.exp(-gamma * np.maximum(squares, 0))


@overload(gaussian, jit_options={"fastmath": FUSED}, strict=False)
def _vectorised(tile: Any, norms_a: Any, norms_b: Any, gamma: Any) -> Callable:
    """The same in a loop that the compiler vectorises, as exp would not be.

    We write the value as 2^t and split t into a whole number n and
    |r| <= 1/2. A polynomial gives 2^r, with its odd and even terms side by
    side, and adding n to the exponent bits multiplies that by 2^n.
    """
    single = tile.dtype == types.float32
    real: Any = np.float32 if single else np.float64
    whole: Any = np.int32 if single else np.int64
    series = _power_of_two(SINGLE_DEGREE if single else DOUBLE_DEGREE)
    leading, *rest = map(tuple, series[::-1].astype(real).reshape(-1, 2))
    horner, bits = tuple(rest), np.finfo(real).nmant
    floor = real(np.finfo(real).minexp + bits + HEADROOM_BITS)
    rounder = real(1.5 * 2.0**bits)  # t + rounder has n in its last bits

    def loop(
        tile: Array, norms_a: Array, norms_b: Array, gamma: float
    ) -> None:
        rate, zero = real(gamma / math.log(2)), real(0)
        for i in range(len(tile)):
            row, norm = tile[i], norms_a[i]
            for j in range(len(row)):
                t = rate * (real(2) * row[j] - (norm + norms_b[j]))
                t = t if t < zero else zero
                n = real(t + rounder)
                r = t - (n - rounder)
                odd, even = leading
                for p, q in horner:
                    odd, even = odd * (r * r) + p, even * (r * r) + q
                value = odd * r + even
                shifted = real(value).view(whole) + (n.view(whole) << bits)
                row[j] = whole(shifted).view(real) if t > floor else zero

    return loop


def _power_of_two(degree: int) -> Array:
    """Coefficients for 2^r on |r| <= 1/2, exact at 0 and lowest first.

    Taylor's series needs two more terms. Chebyshev's polynomials cancel those
    at the least cost in accuracy.
    """
    k = np.arange(degree + 3)
    series = math.log(2) ** k / factorial(k)
    for n in degree + 1, degree:
        T = Chebyshev.basis(n, [-0.5, 0.5]).convert(kind=Polynomial).coef
        series[1 : n + 2] -= series[n + 1] / T[-1] * T
    return series[: degree + 1]
