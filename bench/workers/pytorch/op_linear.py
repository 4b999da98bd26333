"""PyTorch's linear layer followed by GELU."""

import torch
from adapter import Request, Way
from torch.nn.functional import gelu, linear


def prepare(request: Request) -> list[Way]:
    """Return the two calls that a model makes."""
    m, n, k = request.integers("m", "n", "k")
    x, weight = request.tensor("a").view(m, k), request.tensor("b").view(n, k)
    bias = request.tensor("bias")

    def call() -> tuple[torch.Tensor, ...]:
        return (gelu(linear(x, weight, bias)),)

    return [Way("linear+gelu", call, (request.tensor("c").view(m, n),))]
