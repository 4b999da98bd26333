"""Records results from mpmath at hard points, for TestAgainstMpmath.

Each line holds a function's name, the bits of its float32 arguments, and its
result. Run it in this folder:

    python record_mpmath.py > mpmath.txt
"""

import math
import random
import struct
from collections.abc import Callable, Iterator
from typing import Any

import mpmath as mp

Real = Any  # mpmath has no types
Point = tuple[float, ...]

LARGEST = (2 - 2.0**-23) * 2.0**127
LN2 = math.log(2)


def bits(x: float) -> int:
    return int.from_bytes(struct.pack(">f", x))


def around(x: float, n: int = 1) -> list[float]:
    """Returns the float32 nearest to x, and the n on each side of it."""
    return [struct.unpack(">f", (bits(x) + i).to_bytes(4))[0] for i in range(-n, n + 1)]


def rounded(x: float) -> float:
    return around(x, 0)[0]


def sizes(low: float, high: float, n: int) -> list[float]:
    """Returns a random value from each of n equal steps from 2^low to 2^high."""
    return [2 ** (low + (high - low) * (i + random.random()) / n) for i in range(n)]


def signed(values: list[float]) -> list[float]:
    return [x if i % 2 else -x for i, x in enumerate(values)]


def negated(values: list[float]) -> list[float]:
    return [-x for x in values]


def nearest_right_angles(n: int) -> list[float]:
    """Returns the n values nearest to multiples of pi/2, and a few small ones."""
    found = {}
    for exponent in range(-23, 105):
        last, m = 0, 1
        rest = mp.frac(mp.ldexp(2 / mp.pi, exponent))
        while m < 2**24:  # the denominators of a continued fraction
            x = math.ldexp(m, exponent)
            found[x] = abs(mp.sin(2 * x))
            last, m, rest = m, last + int(1 / rest) * m, mp.frac(1 / rest)
    nearest = sorted((x for x in found if x > 1), key=lambda x: found[x])
    return nearest[:n] + [x for x in nearest[n:] if x < 2**29][:10]


def log_gamma(x: Real) -> Real:
    return mp.re(mp.loggamma(x))


def lgamma_zeros() -> Iterator[float]:
    """Yields the values next to each zero, down to where they reach the poles."""
    yield from around(1, 3) + around(2, 3)
    for n in range(2, 11):
        for pole in (-n, -n - 1):
            inner, outer = mp.mpf(-n - 0.5), mp.mpf(pole)
            for _ in range(50):
                middle = (inner + outer) / 2
                if log_gamma(middle) < 0:
                    inner = middle
                else:
                    outer = middle
            yield from (x for x in around(float(inner), 2) if x != int(x))


def gamma_tail(a: Real, x: Real) -> Real:
    """Integrates the gamma density from x, away from its peak. For large a."""
    width = a / max(mp.sqrt(a), abs(x - a))
    step = width if x >= a else -width

    def relative_density(s: Real) -> Real:
        return mp.exp((a - 1) * mp.log1p(s * step / x) - s * step)

    at_x = mp.exp((a - 1) * mp.log(x) - x - mp.loggamma(a))
    with mp.workdps(45):
        area = mp.quad(relative_density, [0, 3, 10, 25, 60], method="gauss-legendre")
    return at_x * width * area


def incomplete_gamma(a: Real, x: Real, *, upper: bool) -> Real:
    if a > 5000:  # mpmath's series take too long
        tail = gamma_tail(a, x)
        return tail if upper == (x >= a) else 1 - tail
    limits = (x, mp.inf) if upper else (0, x)
    return mp.gammainc(a, *limits, regularized=True)


def gamma_points() -> Iterator[Point]:
    for a in [2.0**-149, *sizes(-140, -24, 3), *around(2.0**-22), *sizes(-20, 0, 4)]:
        yield from (
            (a, x) for x in [*sizes(-149, -1, 2), 1.9999999, 2, *sizes(1, 6, 2)]
        )
    for a in [0.99999994, 1, *sizes(0, 4, 4), 19.999998, 20, *sizes(4.4, 11, 6)]:
        seams = [a + 0.999, a + 1.001, 0.599 * a, 0.601 * a, 1.399 * a, 1.401 * a]
        tails = [a * math.exp(-95 / a - 1), a + 85 + 7 * math.sqrt(a)]
        yield from ((a, x) for x in [a, *seams, *tails])
    for a in sizes(13, 56, 12):
        yield from ((a, a + z * math.sqrt(a)) for z in (-13.7, -3, 0.5, 13.7))
    for a in [2.0**40, 2.0**48, 2.0**53, 1e20, 3e38]:
        yield from ((a, x) for x in around(a))
    yield from [(3e38, 1e38), (1e38, 3e38), (1e-45, 3e38), (1e10, 1.5e10)]


def pow_points() -> Iterator[Point]:
    near_one = [x for x in around(1, 6) if x != 1]
    for x in near_one + sizes(-0.5, 0.5, 6) + sizes(-149, 128, 10):
        yield from ((x, power / math.log2(x)) for power in (-140, 20, 127.9))
    for x in sizes(-0.001, 0.001, 6) + sizes(-3, 3, 6):
        yield -x, round(100 / math.log2(x))


def pairs() -> list[Point]:
    firsts = signed(sizes(-149, 125, 20))
    alike = [(x, x * random.uniform(-4, 4)) for x in firsts]
    return [*alike, *zip(firsts, random.sample(firsts, 20), strict=True)]


def record(name: str, function: Callable[..., Real], points: list[Any]) -> None:
    for point in points:
        args = [rounded(x) for x in (point if isinstance(point, tuple) else [point])]
        exact = float(function(*map(mp.mpf, args)))
        print(name, *(f"{bits(x):08x}" for x in args), f"{exact:.12g}")


def record_elementary() -> None:
    tiny = signed(sizes(-149, -4, 8))
    moderate = signed(sizes(-4, 6.5, 16))
    limits = [x for k in (128, -126, -149, -150) for x in around(k * LN2)]
    record("Exp", mp.exp, tiny + moderate + limits + [-1e30, 1e3])
    record("Exp2", lambda x: 2**x, tiny + moderate + [x / LN2 for x in limits])
    record("Expm1", mp.expm1, tiny + moderate + limits[:3])
    for name, function in ("Sinh", mp.sinh), ("Cosh", mp.cosh), ("Tanh", mp.tanh):
        record(name, function, tiny + moderate + around(0.5) + around(129 * LN2))

    positive = around(1, 6) + sizes(-1, 1, 6) + sizes(-149, 128, 12)
    record("Log", mp.log, positive)
    record("Log2", lambda x: mp.log(x, 2), positive)
    record("Log10", mp.log10, positive)
    below_one = around(1, 5)[:5] + sizes(-4, 0, 12)
    unit = tiny + below_one + negated(below_one)
    record("Log1p", mp.log1p, unit + sizes(0, 128, 8))
    record("Asin", mp.asin, unit)
    record("Acos", mp.acos, unit)
    record("Atan", mp.atan, tiny + moderate + sizes(7, 128, 4))

    angles = nearest_right_angles(40) + sizes(6, 128, 24) + around(2**28) + [LARGEST]
    for name, function in ("Sin", mp.sin), ("Cos", mp.cos), ("Tan", mp.tan):
        record(name, function, tiny + moderate + signed(angles))

    record("Atan2", mp.atan2, pairs())
    record("Hypot", mp.hypot, pairs())
    record("Pow", mp.power, list(pow_points()))


def record_special() -> None:
    tiny = signed(sizes(-149, -4, 8))
    moderate = signed(sizes(-4, 3.3, 24))
    record("Erf", mp.erf, tiny + moderate)
    record("Erfc", mp.erfc, tiny + moderate + sizes(3, 3.35, 10))
    near_one = [1 - x for x in sizes(-22, -1, 20)] + around(1, 5)[:5]
    record("Erfinv", mp.erfinv, tiny + signed(sizes(-4, 0, 10) + near_one))
    far = sizes(3, 122, 10) + [-0.5 - int(x) for x in sizes(3, 23, 8)]
    record("Lgamma", log_gamma, tiny + moderate + far + list(lgamma_zeros()))

    bessel = tiny + moderate + around(16) + sizes(3.3, 6.52, 12)
    record("I0", lambda x: mp.besseli(0, x), bessel + [91.9, 92])
    scaled = bessel + sizes(7, 128, 8)
    record("I0e", lambda x: mp.besseli(0, x) * mp.exp(-abs(x)), scaled)

    gamma = list(gamma_points())
    record("Igamma", lambda a, x: incomplete_gamma(a, x, upper=False), gamma)
    record("Igammac", lambda a, x: incomplete_gamma(a, x, upper=True), gamma)

    wide = (
        tiny + moderate + negated(sizes(3.3, 3.9, 5) + sizes(6, 6.8, 5)) + [1e3, -1e3]
    )
    record("Sigmoid", mp.sigmoid, wide)
    record("Softplus", lambda x: mp.log1p(mp.exp(x)), wide)
    record("GELU", lambda x: x * mp.ncdf(x), wide)
    record("SiLU", lambda x: x * mp.sigmoid(x), wide)


if __name__ == "__main__":
    mp.mp.dps = 80
    random.seed(1)
    record_elementary()
    record_special()
