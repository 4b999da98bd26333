"""The PyTorch worker."""

import importlib
import importlib.util

import torch
from adapter import Request
from worker import Arguments, Method, serve


def prepare(op: str, arguments: Arguments) -> list[Method]:
    """Return the ways of op's adapter, or none if it has no adapter."""
    module = f"op_{op}"
    if importlib.util.find_spec(module) is None:
        return []
    request = Request(arguments.args, arguments.arena)
    ways: list[Method] = importlib.import_module(module).prepare(request)
    return ways


if __name__ == "__main__":
    isa = torch.backends.cpu.get_cpu_capability()
    with torch.inference_mode():
        serve(f"PyTorch {torch.__version__}, {isa}", prepare)
