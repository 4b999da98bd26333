"""PyTorch's native batch norm, with the residual and the ReLU applied in place."""

import torch
from adapter import DTYPES, Request, Way


def activation(request: Request, key: str) -> torch.Tensor:
    """Return an NCHW-indexed view of a tensor in the request's layout."""
    n, c, h, w = (int(request.args[size]) for size in "nchw")
    flat = request.tensor(key, DTYPES[request.args["type"]])
    if request.args["layout"] == "nhwc":
        return flat.view(n, h, w, c).permute(0, 3, 1, 2)
    return flat.view(n, c, h, w)


def forward(request: Request) -> Way:
    """Return the forward pass, for training or inference, straight into y."""
    x, y = activation(request, "x"), activation(request, "y")
    residual = activation(request, "residual") if "residual" in request.args else None
    relu = request.args["fusion"] != "plain"
    training = request.args["direction"] == "forward"
    running: tuple[torch.Tensor | None, ...] = (None, None)
    if training:
        out = (y, request.tensor("mean"), request.tensor("invstd"))
    else:
        out = (y, torch.empty(0), torch.empty(0))
        running = (request.tensor("running_mean"), request.tensor("running_var"))
    gamma, beta = request.tensor("gamma"), request.tensor("beta")
    momentum, epsilon = 0.1, float(request.args["epsilon"])
    args = (x, gamma, beta, *running, training, momentum, epsilon)

    def call() -> tuple[torch.Tensor, ...]:
        torch.native_batch_norm(*args, out=out)
        if residual is not None:
            y.add_(residual)
        if relu:
            y.relu_()
        return ()

    return Way("native", call)


def backward(request: Request) -> Way:
    """Return the backward pass, which allocates its results."""
    x, y, gradient = (activation(request, key) for key in ("x", "y", "dy"))
    relu = request.args["fusion"] != "plain"
    if relu:
        gradient = gradient.clone()  # gated in place, which makes it dresidual too
    gamma, mean, invstd = (request.tensor(key) for key in ("gamma", "mean", "invstd"))
    epsilon, wanted = float(request.args["epsilon"]), [True, True, True]
    args = (gradient, x, gamma, None, None, mean, invstd, True, epsilon, wanted)
    gate = torch.ops.aten.threshold_backward.grad_input
    normalise = torch.ops.aten.native_batch_norm_backward.default

    destinations = [activation(request, "dx")]
    destinations += [request.tensor("dgamma"), request.tensor("dbeta")]
    dresidual = []
    if "dresidual" in request.args:
        destinations.append(activation(request, "dresidual"))
        dresidual.append(gradient)

    def call() -> tuple[torch.Tensor, ...]:
        if relu:
            gate(gradient, y, 0, grad_input=gradient)
        return (*normalise(*args), *dresidual)

    return Way("native", call, tuple(destinations))


def prepare(request: Request) -> list[Way]:
    """Return the one way, or none for blocked tensors, which PyTorch leaves to oneDNN."""
    if request.args["layout"] == "blocked":
        return []
    if request.args["direction"] == "backward":
        return [backward(request)]
    return [forward(request)]
