"""What the PyTorch adapters share.

The adapter of an operation is the module op_<operation>, which has a function
prepare(request: Request) -> list[Way].
"""

from collections.abc import Callable
from dataclasses import dataclass

import torch
from worker import Arguments

DTYPES = {
    "f64": torch.float64,
    "f32": torch.float32,
    "bf16": torch.bfloat16,
    "u8": torch.uint8,
}


class Request(Arguments):
    """The arguments of an operation, with tensors as PyTorch's."""

    def tensor(self, key: str, dtype: torch.dtype = torch.float32) -> torch.Tensor:
        """Return a flat view of a tensor in the memory shared with the driver."""
        return self._view(self.args[key], dtype)

    def tensors(
        self, key: str, dtype: torch.dtype = torch.float32
    ) -> list[torch.Tensor]:
        """Return a view of each tensor in a list."""
        return [self._view(place, dtype) for place in self.args[key].split(",")]

    def _view(self, place: str, dtype: torch.dtype) -> torch.Tensor:
        offset, size = map(int, place.split(":"))
        count = size // dtype.itemsize
        return torch.frombuffer(self.arena, dtype=dtype, offset=offset, count=count)


@dataclass(frozen=True)
class Way:
    """One method of carrying out a request."""

    name: str
    # What gets timed. It returns the results that PyTorch put in its own memory.
    call: Callable[[], tuple[torch.Tensor, ...]]
    # The request's tensors that those results belong in.
    destinations: tuple[torch.Tensor, ...] = ()

    def compute(self) -> None:
        """Make one call and copy its results to their destinations."""
        for destination, result in zip(self.destinations, self.call(), strict=True):
            destination.copy_(result)


def copying(name: str, dst: torch.Tensor, src: torch.Tensor) -> Way:
    """Return the way that copies one view into another."""
    copy = dst.copy_

    def call() -> tuple[torch.Tensor, ...]:
        copy(src)
        return ()

    return Way(name, call)
