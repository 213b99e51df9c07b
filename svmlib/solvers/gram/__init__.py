"""Blocks of, and products with, a kernel matrix that is never held whole."""

from svmlib.solvers.gram.matrix import Gram
from svmlib.solvers.gram.prediction import Expansion, expansion

__all__ = ["Expansion", "Gram", "expansion"]
