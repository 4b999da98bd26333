// Package fused holds four kernels that the avokern tool generates from the
// scalar functions in this file. docs/fused.md explains how to write your own.
package fused

import (
	"math"

	"github.com/avokern/avokern/kernels"
)

//go:generate go tool avokern

// swiglu gates up by the SiLU of gate.
//
//avokern:kernel SwiGLU
func swiglu(gate, up float32) float32 {
	return gate / (1 + float32(math.Exp(float64(-gate)))) * up
}

// swigluBF16 computes swiglu in float32 and rounds to bf16 once.
//
//avokern:kernel SwiGLUBF16
func swigluBF16(gate, up kernels.BF16) kernels.BF16 {
	return kernels.NewBF16(swiglu(gate.Float32(), up.Float32()))
}

// adam makes one step of Adam for a parameter p with gradient g and moments m
// and v. The caller folds the bias correction of step t into the rate, as
// lr·√(1 − beta2^t)/(1 − beta1^t).
//
//avokern:kernel Adam
//avokern:scalar lr beta1 beta2 eps
func adam(p, g, m, v, lr, beta1, beta2, eps float32) (newP, newM, newV float32) {
	newM = beta1*m + (1-beta1)*g
	newV = beta2*v + (1-beta2)*g*g
	newP = p - lr*newM/(float32(math.Sqrt(float64(newV)))+eps)
	return newP, newM, newV
}

// geluGrad carries the gradient dy back through GELU at x.
//
//avokern:kernel GELUGrad
func geluGrad(dy, x float32) (dx float32) {
	cdf := 0.5 * (1 + float32(math.Erf(float64(x*(1/math.Sqrt2)))))
	pdf := float32(math.Exp(float64(-0.5*x*x))) * (1 / (math.Sqrt2 * math.SqrtPi))
	return dy * (cdf + x*pdf)
}
