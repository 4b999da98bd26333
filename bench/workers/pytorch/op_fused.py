"""The kernels of examples/fused, compiled by Inductor for one size each."""

import ctypes
import math
import os
import sys
import tempfile
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

import torch
from adapter import DTYPES, Request, Way

Results = tuple[torch.Tensor, ...]
Kernel = Callable[..., Results]

OPTIONS = {
    # A pool of compiling processes would not stop when the worker is stopped.
    "compile_threads": 1,
    "size_asserts": False,
    "alignment_asserts": False,
    # Both are off by default, and give up bits that we keep.
    "cpp.enable_floating_point_contract_flag": "fast",
    "cpp.enable_unsafe_math_opt_flag": True,
}


def swiglu(gate: torch.Tensor, up: torch.Tensor) -> Results:
    """Inductor computes bf16 in float32 and rounds once, as we do."""
    return (gate / (1 + torch.exp(-gate)) * up,)


def gelu_grad(dy: torch.Tensor, x: torch.Tensor) -> Results:
    """Carry the gradient dy back through GELU at x."""
    cdf = 0.5 * (1 + torch.erf(x * math.sqrt(0.5)))
    pdf = torch.exp(-0.5 * x * x) * (1 / math.sqrt(2 * math.pi))
    return (dy * (cdf + x * pdf),)


def adam(lr: float, beta1: float, beta2: float, eps: float) -> Kernel:
    """Return Adam's step, in which the scalars are compiled as constants."""

    def step(
        p: torch.Tensor, g: torch.Tensor, m: torch.Tensor, v: torch.Tensor
    ) -> Results:
        m = beta1 * m + (1 - beta1) * g
        v = beta2 * v + (1 - beta2) * g * g
        return p - lr * m / (torch.sqrt(v) + eps), m, v

    return step


def find_kernel(request: Request) -> Kernel:
    """Return the function that the request names."""
    match request.args["kernel"]:
        case "swiglu" | "swiglu-bf16":
            return swiglu
        case "gelugrad":
            return gelu_grad
        case "adam":
            keys = "lr", "beta1", "beta2", "eps"
            return adam(*(float(request.args[key]) for key in keys))
        case name:
            raise ValueError(f"unknown kernel {name!r}")


@cache
def set_up_inductor() -> None:
    """Give Inductor a folder in bench/.cache, and see that it will vectorize."""
    isa = torch.backends.cpu.get_cpu_capability().lower()
    folder = Path(".cache", f"inductor-{isa}").resolve()
    folder.mkdir(parents=True, exist_ok=True)
    os.environ["TORCHINDUCTOR_CACHE_DIR"] = str(folder)
    # Precompiled headers go to the temporary folder, whatever that variable says.
    tempfile.tempdir = str(folder)

    # In conda-forge's build SLEEF is a library apart, which Inductor does not link.
    # Its trial of vector code then fails to load, and it silently writes scalar code.
    sleef = str(Path(sys.prefix, "lib", "libsleef.so"))
    ctypes.CDLL(sleef, ctypes.RTLD_GLOBAL)
    os.environ["LD_PRELOAD"] = sleef  # the trial runs in a child process

    from torch._inductor import config, cpu_vec_isa

    if isa == "avx2":
        config.cpp.march = "x86-64-v3"  # native would let the compiler use AVX-512
    if not str(picked := cpu_vec_isa.pick_vec_isa()).startswith(isa):
        raise RuntimeError(f"Inductor would compile for {picked}, and we need {isa}")


def compiled(kernel: Kernel, tensors: list[torch.Tensor]) -> Callable[[], Results]:
    """Return a call through torch.compile, which checks none of its guards."""
    torch.compiler.reset()  # or it would reuse the code for an earlier row's size
    options = {**OPTIONS, "guard_filter_fn": torch.compiler.skip_all_guards_unsafe}
    function = torch.compile(kernel, fullgraph=True, dynamic=False, options=options)
    return partial(function, *tensors)


def bare(kernel: Kernel, tensors: list[torch.Tensor]) -> Callable[[], Results]:
    """Return a call of the same code, without the cost of entering torch.compile."""
    # These read the cache's place when they are imported.
    from torch import _inductor
    from torch.fx.experimental.proxy_tensor import make_fx

    graph = make_fx(kernel)(*tensors)
    return partial(_inductor.compile(graph, tensors, options=OPTIONS), *tensors)


def prepare(request: Request) -> list[Way]:
    """Return the ways that store into the outputs, and one that allocates."""
    set_up_inductor()
    kernel, dtype = find_kernel(request), DTYPES[request.args["type"]]
    inputs = request.tensors("inputs", dtype)
    outputs = request.tensors("outputs", dtype)
    count = len(outputs)

    def into(*tensors: torch.Tensor) -> Results:
        # Inductor fuses these copies into the kernel's own stores.
        for dst, result in zip(tensors[:count], kernel(*tensors[count:]), strict=True):
            dst.copy_(result)
        return ()

    # The driver's check makes the first call, so compiling is never timed.
    return [
        Way("compile,into", compiled(into, outputs + inputs)),
        Way("inductor,into", bare(into, outputs + inputs)),
        Way("inductor,new", bare(kernel, inputs), tuple(outputs)),
    ]
