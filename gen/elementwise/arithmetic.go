package elementwise

import (
	"slices"
	"strings"

	"github.com/avokern/avokern/gen/vec"
	"github.com/avokern/avokern/gen/vmath"
)

// withScalars returns f under another name, with some inputs the same for every
// element.
func (f Function) withScalars(name string, inputs ...string) Function {
	g := f
	g.Name, g.Scalar, g.Args = name, f.ScalarName(), slices.Clone(f.Args)
	g.Doc = "is [" + f.Name + "] with the same " + strings.Join(inputs, " and ") + " for every element."
	for i, a := range g.Args {
		if slices.Contains(inputs, a.Name) {
			g.Args[i].Type = scalarType
		}
	}
	return g
}

func rounding(mode vec.Rounding) func(vec.F32) vec.F32 {
	return func(x vec.F32) vec.F32 { return x.Round(mode) }
}

func bitwise(op func(vec.Ints[float32], vec.Operand) vec.Ints[float32]) func(x, y vec.F32) vec.F32 {
	return func(x, y vec.F32) vec.F32 { return op(x.Bits(), y.Bits()).Floats() }
}

var (
	oneInput    = floats("x")
	twoInputs   = floats("x", "y")
	threeInputs = floats("x", "y", "z")
)

func arithmetic() []Function {
	var (
		add = Function{Name: "Add", Args: twoInputs, Body: func(x, y vec.F32) vec.F32 { return x.Add(y) }, Doc: `
sets dst[i] = x[i] + y[i], correctly rounded.`}
		sub = Function{Name: "Sub", Args: twoInputs, Body: func(x, y vec.F32) vec.F32 { return x.Sub(y) }, Doc: `
sets dst[i] = x[i] − y[i], correctly rounded.`}
		mul = Function{Name: "Mul", Args: twoInputs, Body: func(x, y vec.F32) vec.F32 { return x.Mul(y) }, Doc: `
sets dst[i] = x[i] · y[i], correctly rounded.`}
		div = Function{Name: "Div", Args: twoInputs, Body: func(x, y vec.F32) vec.F32 { return x.Div(y) }, Doc: `
sets dst[i] = x[i] / y[i], correctly rounded.`}
		mod = Function{Name: "Mod", Args: twoInputs, Body: vmath.Mod, Slow: true, Doc: `
sets dst[i] = math.Mod(x[i], y[i]), exactly. It has the sign of x. It is NaN
for an infinite x or a zero y, and x for an infinite y.`}
		maximum = Function{Name: "Max", Args: twoInputs, Body: vmath.Max, Doc: `
sets dst[i] = max(x[i], y[i]), as Go's built-in does: NaN if either is, and
+0 above −0.`}
		minimum = Function{Name: "Min", Args: twoInputs, Body: vmath.Min, Doc: `
sets dst[i] = min(x[i], y[i]), as Go's built-in does: NaN if either is, and
−0 below +0.`}
		fma = Function{Name: "FMA", Args: threeInputs, Body: func(x, y, z vec.F32) vec.F32 { return x.MulAdd(y, z) }, Doc: `
sets dst[i] = x[i]·y[i] + z[i], rounded once.`}
		fms = Function{Name: "FMS", Args: threeInputs, Body: func(x, y, z vec.F32) vec.F32 { return x.MulSub(y, z) }, Doc: `
sets dst[i] = x[i]·y[i] − z[i], rounded once.`}
		clamp = Function{Name: "Clamp", Args: floats("x", "lo", "hi"), Body: vmath.Clamp, Doc: `
sets dst[i] = min(hi[i], max(lo[i], x[i])), which is NaN if any of them is.`}
		clampMin = Function{Name: "ClampMin", Args: floats("x", "lo"), Body: vmath.Max, Scalar: "Max", Doc: `
sets dst[i] = max(lo[i], x[i]), which is NaN if either is.`}
		clampMax = Function{Name: "ClampMax", Args: floats("x", "hi"), Body: vmath.Min, Scalar: "Min", Doc: `
sets dst[i] = min(hi[i], x[i]), which is NaN if either is.`}
	)
	return []Function{
		add, add.withScalars("AddScalar", "y"),
		sub, sub.withScalars("SubScalar", "y"), sub.withScalars("ScalarSub", "x"),
		mul, mul.withScalars("MulScalar", "y"),
		div, div.withScalars("DivScalar", "y"), div.withScalars("ScalarDiv", "x"),
		mod, mod.withScalars("ModScalar", "y"),
		maximum, maximum.withScalars("MaxScalar", "y"),
		minimum, minimum.withScalars("MinScalar", "y"),
		fma, fma.withScalars("FMAScalar", "y"),
		fms, fms.withScalars("FMSScalar", "y"),
		clamp, clamp.withScalars("ClampScalar", "lo", "hi"),
		clampMin, clampMin.withScalars("ClampMinScalar", "lo"),
		clampMax, clampMax.withScalars("ClampMaxScalar", "hi"),

		{Name: "Fill", Args: scalars("value"), Body: func(value vec.F32) vec.F32 { return value }, Scalar: "Identity", Doc: `
sets dst[i] = value.`},
		{Name: "Copy", Args: oneInput, Body: func(x vec.F32) vec.F32 { return x }, Scalar: "Identity", Doc: `
sets dst[i] = x[i], bit for bit. Unlike copy, it does not keep the garbage
collector waiting on a long slice.`},
		{Name: "Abs", Args: oneInput, Body: vec.F32.Abs, Doc: `
sets dst[i] = |x[i]|, by clearing the sign bit.`},
		{Name: "Neg", Args: oneInput, Body: vec.F32.Neg, Doc: `
sets dst[i] = −x[i], by flipping the sign bit.`},
		{Name: "Ceil", Args: oneInput, Body: rounding(vec.Up), Doc: `
sets dst[i] = math.Ceil(x[i]), exactly. Zeros keep the sign of x.`},
		{Name: "Floor", Args: oneInput, Body: rounding(vec.Down), Doc: `
sets dst[i] = math.Floor(x[i]), exactly. Zeros keep the sign of x.`},
		{Name: "Trunc", Args: oneInput, Body: rounding(vec.TowardZero), Doc: `
sets dst[i] = math.Trunc(x[i]), exactly. Zeros keep the sign of x.`},
		{Name: "RoundToEven", Args: oneInput, Body: rounding(vec.NearestEven), Doc: `
sets dst[i] = math.RoundToEven(x[i]), exactly. Zeros keep the sign of x.`},
		{Name: "Frac", Args: oneInput, Body: func(x vec.F32) vec.F32 { return x.Sub(x.Round(vec.TowardZero)) }, Doc: `
sets dst[i] = x[i] − math.Trunc(x[i]), exactly. That is +0 for an integer and
NaN for ±Inf.`},
		{Name: "Sqrt", Args: oneInput, Body: vec.F32.Sqrt, Doc: `
sets dst[i] = √x[i], correctly rounded. It is NaN below zero, and −0 for −0.`},
		{Name: "Reciprocal", Args: oneInput, Body: vec.F32.Reciprocal, Doc: `
sets dst[i] = 1 / x[i], correctly rounded.`},
		{Name: "Angle", Args: oneInput, Body: vmath.Angle, Doc: `
sets dst[i] to the argument of x[i] as a complex number: π below zero, NaN for
NaN, and otherwise 0, also for −0.`},
		{Name: "Copysign", Args: floats("x", "sign"), Body: func(x, sign vec.F32) vec.F32 { return x.Abs().TimesSignOf(sign) }, Doc: `
sets dst[i] to x[i] with the sign bit of sign[i].`},
		{Name: "Nextafter", Args: twoInputs, Body: vmath.Nextafter, Doc: `
sets dst[i] = math.Nextafter32(x[i], y[i]): the next float32 after x toward y,
x if they are equal, and NaN if either is.`},
		{Name: "And", Args: twoInputs, Body: bitwise(vec.Ints[float32].And), Doc: `
sets the bits of dst[i] to those of x[i] & y[i].`},
		{Name: "Or", Args: twoInputs, Body: bitwise(vec.Ints[float32].Or), Doc: `
sets the bits of dst[i] to those of x[i] | y[i].`},
		{Name: "Xor", Args: twoInputs, Body: bitwise(vec.Ints[float32].Xor), Doc: `
sets the bits of dst[i] to those of x[i] ^ y[i].`},
	}
}
