"""PyTorch's copy between two layouts, each a strided view."""

import torch
from adapter import DTYPES, Request, Way, copying


def prepare(request: Request) -> list[Way]:
    """Return copy_. NCHW is a block of one channel, and NHWC a block of all."""
    dtype = DTYPES[request.args["type"]]
    n, c, h, w = request.integers("n", "c", "h", "w")
    from_block, to_block = request.integers("from_block", "to_block")
    narrow, wide = sorted((from_block, to_block))

    def view(key: str, block: int) -> torch.Tensor:
        """Return the tensor as image, wide block, narrow block, pixel, channel."""
        flat = request.tensor(key, dtype)
        if block == narrow:
            return flat.view(n, c // wide, wide // narrow, h * w, narrow)
        return flat.view(n, c // wide, h * w, wide // narrow, narrow).transpose(2, 3)

    return [copying("copy", view("dst", to_block), view("src", from_block))]
