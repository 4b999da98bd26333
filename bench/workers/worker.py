"""The main loop of the Python workers. The protocol is described at peers.Worker.

Each worker's folder has a link to this file.
"""

import gc
import mmap
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

ARENA_FILE = 3


@dataclass(frozen=True)
class Arguments:
    """The arguments of an operation."""

    args: dict[str, str]
    arena: mmap.mmap

    def integers(self, *keys: str) -> list[int]:
        """Return the arguments with these keys as numbers."""
        return [int(self.args[key]) for key in keys]

    def flag(self, key: str) -> bool:
        """Return an argument that is true or false."""
        return self.args[key] == "true"


class Method(Protocol):
    """One method of carrying out a request."""

    @property
    def name(self) -> str:
        """A word without spaces."""

    @property
    def call(self) -> Callable[[], object]:
        """What gets timed."""

    def compute(self) -> None:
        """Make one call and leave the results in the request's tensors."""


Prepare = Callable[[str, Arguments], Sequence[Method]]


def nanoseconds(way: Method, warmups: int, calls: int) -> int:
    """Make the warm-up calls, then return how long the other calls take."""
    call = way.call
    for _ in range(warmups):
        call()
    start = time.perf_counter_ns()
    for _ in range(calls):
        call()
    return time.perf_counter_ns() - start


def serve(version: str, prepare: Prepare) -> None:
    """Answer the driver until it closes the pipe."""
    arena = mmap.mmap(ARENA_FILE, 0)
    ways: list[Method] = []

    def answer(line: str) -> str:
        match line.split():
            case ["version"]:
                return version
            case ["prepare", op, *words]:
                args = dict(word.split("=", 1) for word in words)
                prepared = prepare(op, Arguments(args, arena))
                ways.extend(prepared)
                return " ".join(way.name for way in prepared)
            case ["time", index, warmups, calls]:
                return str(nanoseconds(ways[int(index)], int(warmups), int(calls)))
            case ["compute", index]:
                ways[int(index)].compute()
            case ["clear"]:
                ways.clear()
            case _:
                raise ValueError(f"unknown command {line!r}")
        return ""

    gc.disable()  # a collection would land in some turn; counting frees the tensors
    for line in sys.stdin:
        print(answer(line), flush=True)
