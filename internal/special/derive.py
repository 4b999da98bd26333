"""Derives the constants of package special. It needs mpmath.

Run it from the repository's root:

    python internal/special/derive.py > internal/special/constants.go
"""

from fractions import Fraction

import mpmath


def two_over_pi(words: int) -> list[int]:
    """Returns the bits of 2/pi after the point, 64 to a word."""
    with mpmath.workprec(64 * words + 64):
        bits = int(mpmath.ldexp(2 / mpmath.pi, 64 * words))
    return [(bits >> 64 * i) % 2**64 for i in reversed(range(words))]


def eta_over_mu(terms: int) -> list[Fraction]:
    """Returns the series of eta/mu in eta, where eta^2/2 = mu - log(1 + mu)."""
    # Differentiating gives mu mu' = eta (1 + mu). Compare the powers of eta.
    mu = [Fraction(0), Fraction(1)]
    for n in range(2, terms + 1):
        known = sum(k * mu[k] * mu[n + 1 - k] for k in range(2, n))
        mu.append((mu[n - 1] - known) / (n + 1))
    series = [Fraction(1)]
    for n in range(1, terms):
        products = (mu[k + 1] * series[n - k] for k in range(1, n + 1))
        series.append(-sum(products, Fraction(0)))
    return series


def print_array(name: str, element: str, meaning: str, values: list[str]) -> None:
    print(f"\n// {name} is {meaning}.\nvar {name} = [...]{element}{{")
    for value in values:
        print(f"\t{value},")
    print("}")


def main() -> None:
    print(
        "// The output of derive.py. Change that, and run it again.\n\npackage special\n"
    )
    print(f"const eulerGamma = {float(mpmath.euler)}")
    words = [f"0x{word:016X}" for word in two_over_pi(4)]
    print_array("twoOverPi", "uint64", "the bits of 2/π after the point", words)
    series = [str(float(term)) for term in eta_over_mu(16)]
    print_array("etaOverMu", "float64", "the series f of [gammaUniform]", series)


if __name__ == "__main__":
    main()
