// Package names uses names that mean something to the assembler, or that generated code may want.
package names

import (
	m "math"

	bf "github.com/avokern/avokern/kernels"
)

//avokern:kernel Registers
//avokern:scalar R14 K1
func registers(g, AX, X0, Z31, R14, K1 float32) (SP, FP, SB, PC float32) {
	return g - AX, X0 / Z31, R14 - g, K1 * AX
}

//avokern:kernel Macros
func macros(NOSPLIT, RODATA, GOAMD64_v1, ret, x, x_base, x_len float32) float32 {
	return NOSPLIT - RODATA*GOAMD64_v1 + ret/x - x_base*x_len
}

//avokern:kernel Destinations
func destinations(dst, dst_, dst1 float32) float32 { return dst - dst_*dst1 }

//avokern:kernel Numbered
func numbered(dst, dst0, dst1 float32) (float32, float32) { return dst - dst0, dst1 }

//avokern:kernel Builtins
//avokern:scalar min
func builtins(len, min, nil, true, int, uintptr float32, float32 bf.BF16) (panic, make float32) {
	return len - min*nil, true/int - uintptr*float32.Float32()
}

//avokern:kernel Locals
func locals(i, n, lo, hi, job, t, b, stream, fused, kernels, unsafe, math float32) (call float32) {
	return i - n*lo + hi/job - t*b + stream - fused*kernels + unsafe - float32(m.Abs(float64(math)))
}

//avokern:kernel Itself
func itself(itself, Itself float32) float32 { return itself - Itself }

//avokern:kernel Blanks
func blanks(_, x, _ float32) (_, y, _ float32) { return x, -x, 1 }

//avokern:kernel Unnamed
func unnamed(float32, bf.BF16) float32 { return 2 }

//avokern:kernel Größe
//avokern:scalar β
func größe(α, β, 入力 float32) (δ float32) { return α*β - 入力 }

//avokern:kernel private
func privateScalar(x float32) float32 { return x + 1 }

//avokern:kernel Private
func publicScalar(x float32) float32 { return x + 2 }

// The generated test copies these two, with other calls in place of package math's.
//
//avokern:kernel Shadows
func shadows(kernels, fusedtest float32) float32 {
	exp := float32(m.Exp(float64(kernels)))
	return exp + helper(fusedtest)
}

func helper(math float32) float32 { return float32(m.Tanh(float64(math))) }

// Generated files can import no package under these names, and declare none of them.
var fused, fusedtest, kernels, math, testing, unsafe, cpu, isa int

var registersAVX2, registersAVX512, RegistersAVX2, registersPureGo, registersGo, registersKernel, avokernRegisters int
