"""Cross-validation folds that depend on the data and not on its row order.

Copies of a point normally share a fold, or the model would be tested on what
it was trained on. The exception is a point of a discrete distribution, which
new data will repeat too: its copies are dealt out like separate samples.
"""

from typing import Any

import numpy as np
from scipy import sparse

from svmlib.arrays import Array, Matrix

# A point is taken for discrete if it occurs with two labels, or if it has
# this many copies and they make up this share of the data.
MANY_COPIES, LARGE_SHARE = 10, 0.02


def row_ranks(X: Any) -> Array:
    """Number the distinct rows of X in lexicographic order."""
    if sparse.issparse(X):
        keys = _sparse_keys(X)
    else:
        table = np.asarray(X, dtype=object if isinstance(X, list) else None)
        try:
            numbers = table.astype(float).reshape(len(table), -1)
        except (TypeError, ValueError):  # text, or a table of mixed types
            keys = [repr(row) for row in table.tolist()]
        else:
            # Bytes that sort as the numbers do: far quicker than a record.
            bits = np.add(numbers, 0.0, order="C").view(np.int64)
            rows = (bits ^ (bits >> 63 | -(2**63))).astype(">i8")
            rows = rows.view(f"V{rows[0].nbytes}")[:, 0]
            return np.unique(rows, return_inverse=True)[1]
    rank = {key: n for n, key in enumerate(sorted(set(keys)))}
    return np.array([rank[key] for key in keys])


def gram_ranks(K: Matrix, weights: Array) -> Array:
    """Number the distinct points of a Gram matrix by their mean similarity."""
    _, first, point = np.unique(
        row_ranks(K), return_index=True, return_inverse=True
    )
    return np.argsort(np.argsort((K @ weights)[first]))[point]


def held_out_weights(
    ranks: Array, codes: Array, weights: Array, n_folds: int
) -> Array:
    """The weight of each sample (column) that each fold (row) holds out.

    Each class is dealt round the folds, a card at a time. A card is a
    distinct point, or one copy of a discrete point. There are fewer than
    ``n_folds`` folds if the classes have too few cards to go round.
    """
    points = ranks.max() + 1
    both, group = np.unique(codes * points + ranks, return_inverse=True)
    code, rank = np.divmod(both, points)
    total = np.bincount(group, weights)
    common = total >= max(MANY_COPIES, LARGE_SHARE * total.sum())
    discrete = (total % 1 == 0) & (common | (np.bincount(rank)[rank] > 1))
    cards = np.where(discrete, total, 1.0)
    second_largest = np.sort(np.bincount(code, cards))[-2]
    n_folds = int(min(max(second_largest, 2), n_folds))

    # Lay the samples end to end along the pack, in order of class and rank.
    length = np.where(discrete[group], weights, 1.0)
    order = np.argsort(group, kind="stable")
    copies = np.where(discrete[group], weights, 0.0)[order]
    before = np.cumsum(copies) - copies
    start = np.empty(len(order))
    start[order] = before - before[np.searchsorted(group[order], group[order])]
    start += (np.cumsum(cards) - cards)[group]

    def dealt(position: Array) -> Array:
        rounds, rest = np.divmod(position, n_folds)
        return rounds + (rest - np.arange(n_folds)[:, None]).clip(0, 1)

    held = dealt(start + length) - dealt(start)
    return np.where(discrete[group], held, held.round() * weights)


def _sparse_keys(X: Matrix) -> list[Any]:
    """Tuples that sort as the dense rows would."""
    X = sparse.csr_array(X, dtype=float, copy=True)
    X.sum_duplicates()
    X.eliminate_zeros()
    # An entry in an earlier column outweighs any in a later one.
    place = np.sign(X.data) * (X.shape[1] - X.indices)
    entries = np.column_stack([place, X.data])
    return [
        (*row.ravel().tolist(), 0.0)
        for row in np.split(entries, X.indptr[1:-1])
    ]
