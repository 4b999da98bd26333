package kernels

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/avokern/avokern/internal/half"
	"github.com/avokern/avokern/internal/mem"
)

// BF16 is a bfloat16 number: the upper half of a float32, with 8 significant
// bits. Go's operators treat it as an integer, so compute on its Float32.
type BF16 uint16

// F16 is an IEEE 754 half-precision number, with 11 significant bits and a
// largest value of 65504. Go's operators treat it as an integer, so compute on
// its Float32.
type F16 uint16

// Float is the types that tensors hold. Arithmetic is in float32 for both.
type Float interface{ float32 | BF16 }

// NewBF16 rounds x to nearest, ties to even. Subnormals are kept, overflow
// gives ±Inf, and every NaN gives the NaN 0x7FC0.
func NewBF16(x float32) BF16 { return BF16(half.ToBF16(x)) }

// NewBF16Trunc is [NewBF16] rounding toward zero.
func NewBF16Trunc(x float32) BF16 { return BF16(half.ToBF16Trunc(x)) }

// NewF16 rounds x to nearest, ties to even. Subnormals are kept, overflow gives
// ±Inf, and a NaN gives a NaN.
func NewF16(x float32) F16 { return F16(half.ToF16(x)) }

// NewF16Trunc is [NewF16] rounding toward zero, so overflow gives ±65504.
func NewF16Trunc(x float32) F16 { return F16(half.ToF16Trunc(x)) }

// Float32 returns b's exact value.
func (b BF16) Float32() float32 { return half.FromBF16(uint16(b)) }

// Float32 returns h's exact value.
func (h F16) Float32() float32 { return half.FromF16(uint16(h)) }

// String formats b as its float32 value prints.
func (b BF16) String() string { return formatValue(b.Float32()) }

// String formats h as its float32 value prints.
func (h F16) String() string { return formatValue(h.Float32()) }

// Format prints b's value for %v, %s, %e, %f and %g, and its bits for %#v and
// the integer verbs, such as %04x.
func (b BF16) Format(f fmt.State, verb rune) { formatHalf(f, verb, uint16(b), b.Float32()) }

// Format prints h as [BF16.Format] does.
func (h F16) Format(f fmt.State, verb rune) { formatHalf(f, verb, uint16(h), h.Float32()) }

func formatValue(x float32) string { return strconv.FormatFloat(float64(x), 'g', -1, 32) }

func formatHalf(f fmt.State, verb rune, bits uint16, value float32) {
	var shown any = value
	switch verb {
	case 's', 'q':
		shown = formatValue(value)
	case 'b', 'd', 'o', 'O', 'x', 'X':
		shown = bits
	case 'v':
		if f.Flag('#') {
			shown = bits
		}
	}
	format := fmt.FormatString(f, verb)
	if verb == 'v' {
		format = strings.Replace(format, "+", "", 1) // %+v asks for field names, not a sign
	}
	fmt.Fprintf(f, format, shown)
}

// AsBF16 returns s, which holds bfloat16 bits, as a []BF16 without a copy. It
// panics if B is [F16].
func AsBF16[B ~uint16](s []B) []BF16 {
	refuseType[F16, B]("AsBF16", "s")
	return mem.Cast[BF16](s)
}

// AsF16 returns s, which holds half-precision bits, as a []F16 without a copy.
// It panics if H is [BF16].
func AsF16[H ~uint16](s []H) []F16 {
	refuseType[BF16, H]("AsF16", "s")
	return mem.Cast[F16](s)
}

// refuseType panics if T is Wrong. A constraint cannot exclude one type.
func refuseType[Wrong BF16 | F16, T ~uint16](function, argument string) {
	if _, isWrong := any((*T)(nil)).(*Wrong); isWrong {
		panic(fmt.Sprintf("kernels: %s: %s is a %T, which is the other 16-bit format; convert it through float32", function, argument, []T(nil)))
	}
}
