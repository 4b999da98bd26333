"""Records small batch norms from PyTorch, for TestBatchNormAgainstPyTorch.

Run it with the Python that bench/ installs:

    python kernels/testdata/record_pytorch.py > kernels/testdata/pytorch.json
"""

import json
from typing import Any

import torch


def record(
    shape: tuple[int, int, int, int],
    *,
    stride: int = 1,
    relu: bool = False,
    residual: bool = False,
    frozen: bool = False,
) -> dict[str, Any]:
    channels = shape[1]
    inputs = {
        "X": 2 * torch.randn(shape) + 1,
        "Gamma": torch.randn(channels),
        "Beta": torch.randn(channels),
    }
    if residual:
        inputs["Residual"] = torch.randn(shape)
    for tensor in inputs.values():
        tensor.requires_grad_()
    mean, variance = torch.randn(channels), torch.rand(channels) + 1
    tensors = inputs | {"OldMean": mean.clone(), "OldVar": variance.clone()}

    y = torch.nn.functional.batch_norm(
        inputs["X"],
        mean,
        variance,
        inputs["Gamma"],
        inputs["Beta"],
        training=not frozen,
    )
    if residual:
        y = y + inputs["Residual"]
    if relu:
        y = y.relu()
    y = y[:, :, ::stride, ::stride]
    dy = torch.randn(y.shape)
    y.backward(dy)

    tensors |= {"Y": y, "DY": dy, "RunningMean": mean, "RunningVar": variance}
    tensors |= {"D" + name: tensor.grad for name, tensor in inputs.items()}
    return {
        "Shape": shape,
        "Stride": stride,
        "ReLU": relu,
        "Frozen": frozen,
        "Tensors": {
            name: [float(f"{x:.9g}") for x in tensor.flatten().tolist()]
            for name, tensor in tensors.items()
        },
    }


def main() -> None:
    torch.manual_seed(1)
    cases = [
        record((2, 3, 3, 4)),
        record((2, 8, 2, 3), relu=True, residual=True),
        record((2, 2, 5, 5), stride=2, relu=True, residual=True),
        record((5, 8, 1, 1), relu=True),
        record((2, 3, 3, 3), relu=True, residual=True, frozen=True),
    ]
    lines = ",\n".join(json.dumps(case) for case in cases)
    print(f'{{"PyTorch": "{torch.__version__}", "Cases": [\n{lines}\n]}}')


if __name__ == "__main__":
    main()
