"""A dense tile of inner products between the rows of two CSR matrices."""

import numpy as np

from svmlib.arrays import Array
from svmlib.solvers.support.compilation import FUSED, compiled
from svmlib.solvers.support.instructions import PANEL_BYTES, add_lines

Csr = tuple[Array, Array, Array]  # values, columns, where each row starts
LINE_BYTES = 64  # in a cache line
NO_COLUMN = 2**62  # sorts after every column


@compiled(fastmath=FUSED)
def aligned_zeros(size: int, like: Array) -> Array:
    """Zeros that start on a cache line, so that no vector straddles two."""
    room = np.zeros(size + LINE_BYTES // like.itemsize, like.dtype)
    skip = np.int64(-np.int64(room.ctypes.data) % LINE_BYTES // room.itemsize)
    return room[skip : skip + size]


@compiled(fastmath=FUSED)
def transposed(B: Csr, slot: Array) -> Array:
    """``B.T`` as dense panels, each with a line for every column B uses.

    ``slot`` must be zeros, and gets each column's line, counting from 1.
    """
    values, columns, starts = B
    lines, n, lanes = 1, len(starts) - 1, PANEL_BYTES // values.itemsize
    for k in range(np.uint64(starts[0]), np.uint64(starts[n])):
        if slot[columns[k]] == 0:
            slot[columns[k]] = lines
            lines += 1
    shape = (n + lanes - 1) // lanes, lines, lanes
    table = aligned_zeros(shape[0] * lines * lanes, values).reshape(shape)
    for j in range(n):
        panel, lane = np.uint64(j // lanes), np.uint64(j % lanes)
        for k in range(np.uint64(starts[j]), np.uint64(starts[j + 1])):
            table[panel, slot[columns[k]], lane] = values[k]
    return table


@compiled(fastmath=FUSED)
def rows_times_table(A: Csr, slot: Array, table: Array, tile: Array) -> None:
    """``tile = A @ B.T``: each row is a weighted sum of the table's lines."""
    values, columns, starts = A
    size, lanes, width = starts[-1] - starts[0], table.shape[2], tile.shape[1]
    lines, weights = (
        np.empty(size + 1, np.uint32),
        np.empty(size + 1, tile.dtype),
    )
    ends, n = np.zeros(len(starts), np.uint64), np.uint64(0)
    for i in range(len(tile)):  # leave out the columns that B lacks
        for k in range(np.uint64(starts[i]), np.uint64(starts[i + 1])):
            line = slot[columns[k]]
            lines[n], weights[n] = line, values[k]
            n += np.uint64(line > 0)
        ends[i + 1] = n
    spare = np.empty(lanes, tile.dtype)
    for p in range(len(table)):
        panel, left = table[p], p * lanes
        for i in range(len(tile)):
            if left + lanes <= width:
                add_lines(
                    panel,
                    lines,
                    weights,
                    ends[i],
                    ends[i + 1],
                    tile,
                    i * width + left,
                )
            else:
                add_lines(
                    panel, lines, weights, ends[i], ends[i + 1], spare, 0
                )
                for j in range(width - left):
                    tile[i, np.uint64(left + j)] = spare[j]


@compiled(fastmath=FUSED)
def squared_distance(A: Csr, i: int, B: Csr, j: int) -> float:
    """|A[i] - B[j]|^2 from the differences themselves."""
    p, q, total = A[2][i], B[2][j], 0.0
    while p < A[2][i + 1] or q < B[2][j + 1]:
        in_a = np.int64(A[1][p]) if p < A[2][i + 1] else NO_COLUMN
        in_b = np.int64(B[1][q]) if q < B[2][j + 1] else NO_COLUMN
        x = A[0][p] if in_a <= in_b else 0.0
        z = B[0][q] if in_b <= in_a else 0.0
        total += (x - z) ** 2
        p, q = p + (in_a <= in_b), q + (in_b <= in_a)
    return total
