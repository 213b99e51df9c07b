"""The kinds of array that the library passes around, and their precision."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
# A dense two-dimensional array or a SciPy CSR array, one sample a row.
Matrix: TypeAlias = Any

EPS = float(np.finfo(float).eps)


def dense(X: Matrix) -> Array:
    """A sparse matrix written out in full; anything else as it is."""
    return X.toarray() if hasattr(X, "toarray") else X


def count(X: Any) -> int:
    """The number of samples in an array, a table or a sequence."""
    return X.shape[0] if hasattr(X, "shape") else len(X)


def columns(K: Matrix, chosen: Array) -> Array:
    """Some columns of a dense or sparse matrix, written out in full."""
    return K.take(chosen, 1) if type(K) is np.ndarray else dense(K[:, chosen])


def take(X: Any, rows: Array) -> Any:
    """Some of those samples, in a container of the same kind."""
    if isinstance(X, list | tuple):
        return [X[i] for i in rows.tolist()]
    return X.iloc[rows] if hasattr(X, "iloc") else X[rows]
