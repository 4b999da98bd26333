"""PyTorch's gather of rows, straight into the destination."""

import torch
from adapter import DTYPES, Request, Way


def prepare(request: Request) -> list[Way]:
    """Return the out= form of index_select."""
    dtype, cols = DTYPES[request.args["type"]], int(request.args["cols"])
    # Rows of one element have a faster route as a vector.
    shape = (-1, cols) if cols > 1 else (-1,)
    src = request.tensor("src", dtype).view(shape)
    dst = request.tensor("dst", dtype).view(shape)
    index = request.tensor("index", torch.int64)

    def call() -> tuple[torch.Tensor, ...]:
        torch.index_select(src, 0, index, out=dst)
        return ()

    return [Way("index_select", call)]
