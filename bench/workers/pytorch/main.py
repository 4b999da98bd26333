"""The PyTorch worker. The protocol is described at peers.Worker."""

import gc
import importlib
import importlib.util
import mmap
import sys
import time

import torch
from adapter import Request, Way

ARENA_FILE = 3


def prepare(op: str, args: list[str], arena: mmap.mmap) -> list[Way]:
    """Return the ways of op's adapter, or none if it has no adapter."""
    module = f"op_{op}"
    if importlib.util.find_spec(module) is None:
        return []
    request = Request(dict(arg.split("=", 1) for arg in args), arena)
    ways: list[Way] = importlib.import_module(module).prepare(request)
    return ways


def nanoseconds(way: Way, warmups: int, calls: int) -> int:
    """Make the warm-up calls, then return how long the other calls take."""
    call = way.call
    for _ in range(warmups):
        call()
    start = time.perf_counter_ns()
    for _ in range(calls):
        call()
    return time.perf_counter_ns() - start


def answer(line: str, ways: list[Way], arena: mmap.mmap) -> str:
    """Carry out one command."""
    match line.split():
        case ["version"]:
            isa = torch.backends.cpu.get_cpu_capability()
            return f"PyTorch {torch.__version__}, {isa}"
        case ["prepare", op, *args]:
            prepared = prepare(op, args, arena)
            ways.extend(prepared)
            return " ".join(way.name for way in prepared)
        case ["time", index, warmups, calls]:
            return str(nanoseconds(ways[int(index)], int(warmups), int(calls)))
        case ["compute", index]:
            way = ways[int(index)]
            for destination, result in zip(way.destinations, way.call(), strict=True):
                destination.copy_(result)
        case ["clear"]:
            ways.clear()
        case _:
            raise ValueError(f"unknown command {line!r}")
    return ""


def main() -> None:
    """Answer the driver until it closes the pipe."""
    arena = mmap.mmap(ARENA_FILE, 0)
    ways: list[Way] = []
    gc.disable()  # a collection would land in some turn; counting frees the tensors
    with torch.inference_mode():
        for line in sys.stdin:
            print(answer(line, ways, arena), flush=True)


if __name__ == "__main__":
    main()
