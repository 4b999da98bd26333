"""A training step of the network in examples/fashion, in eager PyTorch."""

from dataclasses import dataclass
from itertools import cycle, product

import torch
from adapter import DTYPES, Request
from torch.nn.functional import batch_norm, cross_entropy, linear

# The name, channels, kernel and stride of each layer.
LAYERS = [
    ("stem", 32, 5, 2),
    ("block1.a", 32, 3, 1),
    ("block1.b", 32, 3, 1),
    ("down", 64, 2, 2),
    ("block2.a", 64, 3, 1),
    ("block2.b", 64, 3, 1),
]
LAYOUTS = {"nchw": torch.contiguous_format, "nhwc": torch.channels_last}


@dataclass(frozen=True)
class Settings:
    """The choices that a user of eager PyTorch has."""

    layout: str
    adam: str  # "fused" or "foreach"
    autocast: bool


class Layer:
    """relu(batchnorm(convolution(x)) + residual), in place where it can be."""

    def __init__(
        self, request: Request, layout: str, shape: tuple[str, int, int, int]
    ) -> None:
        """Copy the layer's initial weights."""
        name, channels, kernel, self.stride = shape
        self.pad = (kernel - 1) // 2
        weight = request.tensor(f"{name}.weight").view(kernel, kernel, -1, channels)
        self.parameters = [
            weight.permute(3, 2, 0, 1).clone(memory_format=LAYOUTS[layout]),
            request.tensor(f"{name}.gamma").clone(),
            request.tensor(f"{name}.beta").clone(),
        ]
        self.running = torch.zeros(channels), torch.ones(channels)

    def __call__(
        self, x: torch.Tensor, residual: torch.Tensor | None = None
    ) -> torch.Tensor:
        """Return the layer's output in training."""
        weight, gamma, beta = self.parameters
        y = torch.conv2d(x, weight, None, self.stride, self.pad)
        y = batch_norm(y, *self.running, gamma, beta, training=True)
        if residual is not None:
            y += residual
        return y.relu_()


class Trainer:
    """One way to train: a network of its own, with its optimiser and batches."""

    def __init__(self, request: Request, settings: Settings) -> None:
        """Copy the initial weights and the batches into the settings' layout."""
        self.settings = settings
        precision = "autocast" if settings.autocast else "f32"
        self.name = f"{settings.layout},{settings.adam},{precision}"
        self.losses = request.tensor("losses")
        self.layers = [Layer(request, settings.layout, shape) for shape in LAYERS]

        self.bias = request.tensor("classifier.bias").clone()
        weight = request.tensor("classifier.weight")
        weight = weight.view(len(self.bias), -1, LAYERS[-1][1])
        if settings.layout == "nchw":
            weight = weight.transpose(1, 2)
        self.weight = weight.flatten(1).clone()

        parameters = [p for layer in self.layers for p in layer.parameters]
        self.optimiser = torch.optim.Adam(
            [p.requires_grad_() for p in (*parameters, self.weight, self.bias)],
            lr=float(request.args["rate"]),
            **{settings.adam: True},
        )

        batch, side = request.integers("batch", "side")
        images = request.tensor("images", DTYPES[request.args["type"]])
        images = images.view(-1, 1, side, side).to(
            torch.bfloat16 if settings.autocast else torch.float32,
            memory_format=LAYOUTS[settings.layout],
            copy=True,
        )
        labels = request.tensor("labels", torch.uint8).long()
        self.batches = cycle(zip(images.split(batch), labels.split(batch), strict=True))

    def scores(self, x: torch.Tensor) -> torch.Tensor:
        """Return the network's output."""
        stem, a1, b1, down, a2, b2 = self.layers
        x = stem(x)
        x = down(b1(a1(x), x))
        x = b2(a2(x), x)
        if self.settings.layout == "nhwc":
            x = x.permute(0, 2, 3, 1)  # so that flattening copies nothing
        return linear(x.flatten(1), self.weight, self.bias)

    def call(self) -> float:
        """Take one step, and return the loss from before it."""
        with torch.inference_mode(False):
            images, labels = next(self.batches)
            with torch.autocast("cpu", torch.bfloat16, self.settings.autocast):
                loss = cross_entropy(self.scores(images), labels)
            self.optimiser.zero_grad()
            loss.backward()
            self.optimiser.step()
            return float(loss.item())

    def compute(self) -> None:
        """Take the first steps, and store their losses."""
        for i in range(len(self.losses)):
            self.losses[i] = self.call()


def prepare(request: Request) -> list[Trainer]:
    """Return a way for each of the settings.

    A bf16 row has the float32 ways too, since autocast is slower than they are
    on a processor without bf16 instructions.
    """
    autocast = [False, True] if request.args["type"] == "bf16" else [False]
    choices = product(LAYOUTS, ["fused", "foreach"], autocast)
    with torch.inference_mode(False):
        return [Trainer(request, Settings(*choice)) for choice in choices]
