"""PyTorch's softmax of each row."""

import torch
from adapter import Request, Way


def prepare(request: Request) -> list[Way]:
    """Return the out= form."""
    cols = int(request.args["cols"])
    src, dst = (request.tensor(key).view(-1, cols) for key in ("src", "dst"))

    def call() -> tuple[torch.Tensor, ...]:
        torch.softmax(src, 1, out=dst)
        return ()

    return [Way("softmax", call)]
