// Package isa picks the instruction set that kernels run on.
package isa

import "golang.org/x/sys/cpu"

// A Level is an instruction set. Each includes those before it.
type Level int

// The levels.
const (
	PureGo Level = iota
	AVX2
	AVX512
)

// String returns "purego", "avx2" or "avx512".
func (l Level) String() string {
	switch l {
	case AVX2:
		return "avx2"
	case AVX512:
		return "avx512"
	}
	return "purego"
}

// Lanes returns how many float32 values a register holds. Pure Go has no such
// limit, and cuts its work as the widest target does.
func (l Level) Lanes() int {
	if l == AVX2 {
		return 8
	}
	return 16
}

// Best is the highest level that this build can run on this processor.
var Best = detect()

// Active is the level in use. Only tests lower it.
var Active = Best

// detect tests every feature that a target uses, because GODEBUG turns the
// flags off one at a time.
func detect() Level {
	x := &cpu.X86
	switch {
	case !hasAssembly || !(x.HasAVX && x.HasAVX2 && x.HasFMA && x.HasF16C && x.HasBMI1 && x.HasBMI2):
		return PureGo
	case !(x.HasAVX512 && x.HasAVX512F && x.HasAVX512DQ && x.HasAVX512BW && x.HasAVX512VL):
		return AVX2
	}
	return AVX512
}

// HasVNNI reports whether the best target has the dot product of bytes.
var HasVNNI = Best == AVX512 && cpu.X86.HasAVX512VNNI

// ByteDot makes the 8-bit products multiply bytes, unless AVX2 is active. Otherwise
// they widen them to 16 bits. Only tests change it.
var ByteDot = HasVNNI || Best == PureGo

// OnFallback, if a test sets it, hears of each call of a pure Go kernel.
var OnFallback func(kernel string)

// NoteFallback reports that a kernel is about to run in pure Go.
func NoteFallback(kernel string) {
	if OnFallback != nil {
		OnFallback(kernel)
	}
}
