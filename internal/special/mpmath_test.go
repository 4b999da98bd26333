package special_test

import (
	_ "embed"
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/avokern/avokern/internal/accuracy"
	"github.com/avokern/avokern/internal/special"
)

// recorded is the output of testdata/record_mpmath.py.
//
//go:embed testdata/mpmath.txt
var recorded string

// references is every inexact function that a kernel is measured against,
// package math's included.
var references = map[string]any{
	"Exp": math.Exp, "Exp2": math.Exp2, "Expm1": math.Expm1,
	"Log": math.Log, "Log2": special.Log2, "Log10": math.Log10, "Log1p": math.Log1p,
	"Sin": special.Sin, "Cos": special.Cos, "Tan": special.Tan,
	"Asin": math.Asin, "Acos": math.Acos, "Atan": math.Atan,
	"Sinh": math.Sinh, "Cosh": math.Cosh, "Tanh": math.Tanh,
	"Atan2": math.Atan2, "Hypot": math.Hypot, "Pow": special.Pow,
	"Erf": math.Erf, "Erfc": math.Erfc, "Erfinv": math.Erfinv, "Lgamma": special.Lgamma,
	"I0": special.I0, "I0e": special.I0e, "Igamma": special.Igamma, "Igammac": special.Igammac,
	"Sigmoid": special.Sigmoid, "Softplus": special.Softplus, "GELU": special.GELU, "SiLU": special.SiLU,
}

func call(function any, args []float64) float64 {
	if len(args) == 1 {
		return function.(func(float64) float64)(args[0])
	}
	return function.(func(x, y float64) float64)(args[0], args[1])
}

type point struct {
	args  []float64
	exact float64
}

func readPoints(t *testing.T) map[string][]point {
	points := map[string][]point{}
	for line := range strings.Lines(recorded) {
		fields := strings.Fields(line)
		name, last := fields[0], len(fields)-1
		exact, err := strconv.ParseFloat(fields[last], 64)
		if err != nil || references[name] == nil {
			t.Fatalf("cannot use the line %q", line)
		}
		p := point{exact: exact}
		for _, field := range fields[1:last] {
			bits, err := strconv.ParseUint(field, 16, 32)
			if err != nil {
				t.Fatal(err)
			}
			p.args = append(p.args, float64(math.Float32frombits(uint32(bits))))
		}
		points[name] = append(points[name], p)
	}
	return points
}

func TestAgainstMpmath(t *testing.T) {
	const bound = 0.02 // float32 ULP
	points := readPoints(t)
	for name, function := range references {
		t.Run(name, func(t *testing.T) {
			if len(points[name]) == 0 {
				t.Fatal("no points are recorded")
			}
			worst := 0.0
			for _, p := range points[name] {
				got := call(function, p.args)
				ulps := accuracy.Error(got, p.exact)
				if ulps > bound {
					t.Errorf("%v gives %v, want %v: %.3g ULP", p.args, got, p.exact, ulps)
				}
				worst = max(worst, ulps)
			}
			t.Logf("%s is within %.5f ULP at %d points", name, worst, len(points[name]))
		})
	}
}
