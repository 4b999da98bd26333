"""The TensorFlow worker, whose one operation is SparseMatMul."""

import functools
import itertools
import os
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import tensorflow as tf  # type: ignore[import-not-found, import-untyped, unused-ignore]
from worker import Arguments, serve

DTYPES = {"f32": np.float32, "bf16": tf.bfloat16.as_numpy_dtype}


@dataclass(frozen=True)
class Way:
    """One way to pose the product."""

    name: str
    call: Callable[[], tf.Tensor]
    destination: np.ndarray

    def compute(self) -> None:
        """Make one call and copy its result to the destination."""
        self.destination[...] = self.call().numpy()


def matrix(request: Arguments, key: str, rows: int, cols: int) -> np.ndarray:
    """Return a view of a matrix in the memory shared with the driver."""
    offset = int(request.args[key].split(":")[0])
    dtype = DTYPES[request.args[f"{key}_type"]]
    return np.frombuffer(request.arena, dtype, rows * cols, offset).reshape(rows, cols)


def prepare(op: str, request: Arguments) -> list[Way]:
    """Return c = a·b and cᵀ = bᵀ·aᵀ, each with the sparse operand stored both ways."""
    if op != "sparse":
        return []
    m, n, k = request.integers("m", "n", "k")
    a, b = matrix(request, "a", m, k), matrix(request, "b", k, n)
    c = matrix(request, "c", m, n)
    ways = []
    for swap, flip in itertools.product((False, True), repeat=2):
        left, right, result = (b.T, a.T, c.T) if swap else (a, b, c)
        left_is_sparse = request.flag("sparse_a") != swap
        flip_left, flip_right = flip and left_is_sparse, flip and not left_is_sparse
        call = functools.partial(
            tf.raw_ops.SparseMatMul,
            a=tf.constant(np.ascontiguousarray(left.T if flip_left else left)),
            b=tf.constant(np.ascontiguousarray(right.T if flip_right else right)),
            transpose_a=flip_left,
            transpose_b=flip_right,
            a_is_sparse=left_is_sparse,
            b_is_sparse=not left_is_sparse,
        )
        name = ("transposed" if swap else "plain") + (",flipped" if flip else "")
        ways.append(Way(name, call, result))
    return ways


if __name__ == "__main__":
    threads = int(os.environ["OMP_NUM_THREADS"])
    tf.config.threading.set_intra_op_parallelism_threads(threads)
    tf.config.threading.set_inter_op_parallelism_threads(1)
    serve(f"TensorFlow {tf.__version__}", prepare)
