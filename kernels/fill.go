package kernels

import "fmt"

// Arange counts from start in steps:
//
//	dst[i] = float32(math.FMA(float64(i), float64(step), float64(start)))
//
// Errors do not add up from one element to the next.
func Arange(dst []float32, start, step float32) {
	for job := newSliceJob("Arange", dst); job.next(); {
		arange(dst[job.lo:job.hi], float64(job.lo), float64(start), float64(step), job.stream)
	}
}

// LoadPartial copies all of src to the start of dst, and sets the rest of dst to
// zero. It panics if src is the longer. The slices may overlap, as for copy.
func LoadPartial(dst, src []float32) {
	if len(src) > len(dst) {
		panic(fmt.Sprintf("kernels: LoadPartial: len(src) is %d, need at most len(dst), which is %d", len(src), len(dst)))
	}
	clear(dst[copy(dst, src):])
}

// StorePartial fills dst from the start of src. It panics if dst is the longer.
// The slices may overlap, as for copy.
func StorePartial(dst, src []float32) {
	if len(dst) > len(src) {
		panic(fmt.Sprintf("kernels: StorePartial: len(dst) is %d, need at most len(src), which is %d", len(dst), len(src)))
	}
	copy(dst, src)
}
