package main

import (
	"fmt"
	"math"

	"github.com/avokern/avokern/kernels"
)

// check wants every output written, and every 15th channel equal to the
// formulas. That is quick, and reaches each lane of a vector.
func check[T kernels.Float](config kernels.BatchNormConfig, t *kernels.BatchNormTensors[T]) error {
	for name, output := range map[string][]T{"Y": t.Y, "DX": t.DX, "DResidual": t.DResidual} {
		for i, x := range output {
			if math.IsNaN(toFloat64(x)) {
				return fmt.Errorf("%s[%d] is NaN", name, i)
			}
		}
	}
	for c := 0; c < config.C; c += 15 {
		if err := checkChannel(config, t, c); err != nil {
			return fmt.Errorf("channel %d: %w", c, err)
		}
	}
	return nil
}

// indices lists where a channel's elements are.
func indices(config kernels.BatchNormConfig, c int) []int {
	block := map[kernels.Layout]int{kernels.NCHW: 1, kernels.NHWC: config.C, kernels.Blocked16: 16}[config.Layout]
	pixels := config.H * config.W
	list := make([]int, 0, config.N*pixels)
	for n := range config.N {
		for p := range pixels {
			list = append(list, ((n*config.C+c)/block*pixels+p)*block+c%block)
		}
	}
	return list
}

func checkChannel[T kernels.Float](config kernels.BatchNormConfig, t *kernels.BatchNormTensors[T], c int) (err error) {
	elements := indices(config, c)
	count := float64(len(elements))
	expect := func(name string, got, want, scale, rounding float64) {
		if !(math.Abs(got-want) <= 1e-5*scale+rounding*math.Abs(want)) && err == nil {
			err = fmt.Errorf("%s is %v, want %v", name, got, want)
		}
	}
	rounding := 0.0
	if isBF16[T]() {
		rounding = 0x1p-8
	}

	var mean, variance float64
	for _, i := range elements {
		mean += toFloat64(t.X[i]) / count
	}
	for _, i := range elements {
		d := toFloat64(t.X[i]) - mean
		variance += d * d / count
	}
	invStd := 1 / math.Sqrt(variance+1e-5)
	expect("Mean", float64(t.Mean[c]), mean, 1, 0)
	expect("InvStd", float64(t.InvStd[c]), invStd, invStd, 0)

	gamma, relu := float64(t.Gamma[c]), config.ReLU != kernels.NoReLU
	normal := func(i int) float64 { return (toFloat64(t.X[i]) - mean) * invStd }
	gated := func(i int) float64 {
		if relu && toFloat64(t.Y[i]) <= 0 {
			return 0
		}
		return toFloat64(t.DY[i])
	}
	var dgamma, dbeta float64
	for _, i := range elements {
		y := gamma*normal(i) + float64(t.Beta[c])
		if t.Residual != nil {
			y += toFloat64(t.Residual[i])
			expect("DResidual", toFloat64(t.DResidual[i]), gated(i), 0, 0)
		}
		if relu {
			y = max(y, 0)
		}
		expect("Y", toFloat64(t.Y[i]), y, 1, rounding)
		dgamma, dbeta = dgamma+gated(i)*normal(i), dbeta+gated(i)
	}
	scale := max(math.Abs(dgamma), math.Abs(dbeta), math.Sqrt(count))
	expect("DGamma", float64(t.DGamma[c]), dgamma, scale, 0)
	expect("DBeta", float64(t.DBeta[c]), dbeta, scale, 0)
	for _, i := range elements {
		expect("DX", toFloat64(t.DX[i]), gamma*invStd*(gated(i)-(dbeta+normal(i)*dgamma)/count), 1, rounding)
	}
	return err
}
