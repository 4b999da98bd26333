"""PyTorch's square convolution and its gradients, in channels-last."""

import torch
from adapter import Request, Way


def prepare(request: Request) -> list[Way]:
    """Return conv2d, or the backward call that computes one gradient."""
    n, channels, kernel, stride, pad = request.integers(
        "n", "channels", "kernel", "stride", "pad"
    )

    def image(key: str) -> torch.Tensor:
        side = int(request.args[f"{key}_side"])
        return request.tensor(key).view(n, side, side, channels).permute(0, 3, 1, 2)

    x, y = image("x"), image("y")
    w = request.tensor("w").view(kernel, kernel, channels, channels).permute(3, 2, 0, 1)
    weight = w.contiguous(memory_format=torch.channels_last)
    direction = request.args["direction"]

    def forward() -> tuple[torch.Tensor, ...]:
        return (torch.conv2d(x, weight, None, stride, pad),)

    if direction == "forward":
        return [Way("conv2d", forward, (y,))]

    # y holds the output's gradient, and the result replaces x or w.
    which = ["input-gradient", "weight-gradient"].index(direction)
    wanted = [which == 0, which == 1, False]
    geometry = ([stride] * 2, [pad] * 2, [1, 1], False, [0, 0], 1)
    gradients = torch.ops.aten.convolution_backward.default

    def backward() -> tuple[torch.Tensor, ...]:
        return (gradients(y, x, weight, None, *geometry, wanted)[which],)

    return [Way("convolution_backward", backward, ((x, w)[which],))]
