"""Platt's sigmoid in one compiled call: the tuned twin of the book's."""

import math

import numpy as np

from svmlib.arrays import Array
from svmlib.solvers.support.compilation import compiled

LEAST_DECREASE = 1e-13  # of the loss: rounding would hide any less
SUFFICIENT = 1 / 4  # of the predicted decrease, in the Armijo condition


def fit_sigmoid(s: Array, y: Array, weights: Array) -> tuple[float, float]:
    """As `svmlib.solvers.platt.fit_sigmoid`, with y true or false."""
    if not np.isfinite(s).all():
        raise ValueError("The scores contain NaN or infinity.")
    return _newton(s, y, weights)


@compiled
def _newton(s: Array, y: Array, weights: Array) -> tuple[float, float]:
    total, positive = weights.sum(), (weights * y).sum()
    high, low = (positive + 1) / (positive + 2), 1 / (total - positive + 2)
    centre, spread = (weights * s).sum() / total, s.max() - s.min()
    mean = (positive * high + (total - positive) * low) / total
    constant = offset = math.log(mean / (1 - mean))
    slope = d_slope = d_offset = decrease = 0.0
    loss = math.inf
    while spread > 0:
        new = g = g_s = h = h_s = h_ss = 0.0
        for i in range(len(s)):
            x, t = (s[i] - centre) / spread, high if y[i] else low
            z = (slope + d_slope) * x + offset + d_offset
            e = math.exp(-abs(z))
            new += weights[i] * (math.log1p(e) + z * ((z > 0) - t))
            r = weights[i] * ((1 if z > 0 else e) / (1 + e) - t)
            c = weights[i] * e / (1 + e) ** 2
            g, g_s = g + r, g_s + r * x
            h, h_s, h_ss = h + c, h_s + c * x, h_ss + c * x * x
        if new < loss - SUFFICIENT * decrease:
            slope, offset, loss = slope + d_slope, offset + d_offset, new
            curvature = h_ss - h_s * h_s / h
            d_slope = (g * h_s / h - g_s) / curvature if curvature > 0 else 0.0
            d_offset = -(g + h_s * d_slope) / h
            decrease = -(g_s * d_slope + g * d_offset)
        else:
            d_slope, d_offset, decrease = (
                d_slope / 2,
                d_offset / 2,
                decrease / 2,
            )
        if not decrease > LEAST_DECREASE * loss:
            slope, offset = (slope + d_slope) / spread, offset + d_offset
            break
    return (slope, offset - slope * centre) if slope > 0 else (0.0, constant)
