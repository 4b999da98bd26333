"""PyTorch's matrix products, straight into the destination."""

from collections.abc import Callable

import torch
from adapter import DTYPES, Request, Way

# Without oneDNN's bf16 kernels, a product this large takes about a second.
MAX_SLOW_MULTIPLICATIONS = 500_000_000


def prepare(request: Request) -> list[Way]:
    """Return the out= forms of mm and, for a vector, mv."""
    types = {request.args[f"{key}_type"] for key in "abc"}
    if types not in ({"f32"}, {"bf16"}):
        return []
    dtype = DTYPES[types.pop()]
    m, n, k = request.integers("m", "n", "k")
    slow = dtype == torch.bfloat16 and not torch.ops.mkldnn._is_mkldnn_bf16_supported()
    if slow and m * n * k > MAX_SLOW_MULTIPLICATIONS:
        return []

    def operand(key: str, rows: int, cols: int) -> torch.Tensor:
        flat = request.tensor(key, dtype)
        if request.flag(f"trans_{key}"):
            return flat.view(cols, rows).T
        return flat.view(rows, cols)

    a, b, c = operand("a", m, k), operand("b", k, n), request.tensor("c", dtype)
    ways = [into(c.view(m, n), torch.mm, a, b)]
    if m == 1:
        ways.append(into(c, torch.mv, b.T, a[0]))
    if n == 1:
        ways.append(into(c, torch.mv, a, b[:, 0]))
    return ways


def into(
    out: torch.Tensor,
    multiply: Callable[..., torch.Tensor],
    left: torch.Tensor,
    right: torch.Tensor,
) -> Way:
    """Return the way that multiplies left by right into out."""

    def call() -> tuple[torch.Tensor, ...]:
        multiply(left, right, out=out)
        return ()

    return Way(multiply.__name__, call)
