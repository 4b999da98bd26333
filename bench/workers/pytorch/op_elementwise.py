"""PyTorch's elementwise functions, straight into the destination."""

import torch
from adapter import Request, Way

# The direct bindings, which cost less a call than torch.ops. The last holds the
# activations; torch.nn.functional wraps some of them and drops the out argument.
NAMESPACES = (torch, torch.special, torch._C._nn)


def prepare(request: Request) -> list[Way]:
    """Return the function's out= form."""
    name = request.args["function"]
    function = next(getattr(n, name) for n in NAMESPACES if hasattr(n, name))
    inputs, dst = request.tensors("inputs"), request.tensor("dst")

    def call() -> tuple[torch.Tensor, ...]:
        function(*inputs, out=dst)
        return ()

    return [Way("out", call)]
