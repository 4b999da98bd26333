"""PyTorch's sum of each column."""

import torch
from adapter import DTYPES, Request, Way


def prepare(request: Request) -> list[Way]:
    """Return sum and, in float32, the product with a vector of ones."""
    dtype, cols = DTYPES[request.args["type"]], int(request.args["cols"])
    src, dst = request.tensor("src", dtype).view(-1, cols), request.tensor("dst")
    sums = torch.empty(cols, dtype=dtype)
    transposed, ones = src.t(), torch.ones(len(src))

    def add() -> tuple[torch.Tensor, ...]:
        return (torch.sum(src, 0, out=sums),)

    def multiply() -> tuple[torch.Tensor, ...]:
        return (torch.mv(transposed, ones, out=sums),)

    ways = [Way("sum", add, (dst,))]
    if dtype == torch.float32:
        ways.append(Way("mv", multiply, (dst,)))
    return ways
