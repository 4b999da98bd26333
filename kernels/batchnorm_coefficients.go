package kernels

import (
	"math"

	"github.com/avokern/avokern/internal/bntile"
)

// A bnCoefficient is a value for each channel of a group, and the same values
// spread over the columns that kernels read.
type bnCoefficient struct{ channels, columns []float32 }

// spread fills the coefficients' columns.
func (w *bnWorker) spread(coefficients ...*bnCoefficient) {
	j := w.job
	used := j.fold * w.width
	for _, c := range coefficients {
		if j.repeat > 1 {
			bnRepeat(c.columns, c.channels[:w.count], j.repeat)
			continue
		}
		if w.columns == w.width {
			copy(c.columns, c.channels[:w.count])
			continue
		}
		for block := range w.blocks {
			columns := c.columns[block*w.columns:][:used]
			for n := copy(columns, c.channels[block*w.width:][:w.width]); n < used; n *= 2 {
				copy(columns[n:], columns[:n])
			}
		}
	}
}

// normalizers splits each channel's normalisation into
//
//	d = x·scale − shift        (x − mean)·invstd = (d − centre)·factor
//
// Kernels compute d, and the rest goes into their other coefficients. Where the
// mean is near zero, d is x itself, and if that holds for the whole group the
// kernels skip the step. Otherwise d takes off the mean, so that nothing cancels
// later. The scale is a power of two, so d is rounded once. It is 1 unless d, or
// a product of it, could leave the range of float32.
func (w *bnWorker) normalizers() {
	j, n := w.job, w.count
	scale, shift, centre, factor := w.scale.channels[:n], w.shift.channels[:n], w.centre[:n], w.factor[:n]
	mean, invStd := own(w, j.mean), own(w, j.invStd)
	if j.source == fromRunning {
		mean, invStd = own(w, j.runningMean), factor
		for i, variance := range own(w, j.runningVar) {
			invStd[i] = inverseStd(float64(variance), float64(j.Epsilon))
		}
	}
	w.shifted = 0
	mean, epsilon := mean[:n], j.Epsilon
	for i, s := range invStd[:n] {
		// The test is |mean| <= 3σ, as σ²·invstd² = 1 − ε·invstd², less a margin for rounding.
		m, ordinary := mean[i], !(s < 0x1p-16 || s > 0x1p16)
		if ordinary && (m*m+9*epsilon)*(s*s) <= 9*0.999 {
			scale[i], shift[i], centre[i], factor[i] = 1, 0, m, s
			continue
		}
		w.shifted, scale[i] = bntile.Shifted, 1
		if !ordinary {
			scale[i] = scaleFor(m, s)
		}
		shift[i], centre[i], factor[i] = shortNaN(m*scale[i]), 0, s/scale[i]
	}
	if w.shifted != 0 {
		w.spread(&w.scale, &w.shift)
	}
}

// scaleFor returns a normal power of two near invStd that leaves mean finite.
func scaleFor(mean, invStd float32) float32 {
	_, wanted := math.Frexp(float64(invStd))
	_, taken := math.Frexp(float64(mean))
	return float32(math.Ldexp(1, max(-126, min(wanted, 100-max(taken, 0)))))
}

// less returns c − slope·centre, which turns slope·(d − centre) + c into a
// function of d.
func less(c float64, slope, centre float32) float32 {
	if centre != 0 { // an infinite slope times 0 would be NaN
		c -= float64(slope) * float64(centre)
	}
	return shortNaN(float32(c))
}

// shortNaN drops the payload of a NaN, which could carry into the sign when the
// kernels round to bf16.
func shortNaN(x float32) float32 {
	if x != x {
		return math.Float32frombits(0x7FC00000)
	}
	return x
}
