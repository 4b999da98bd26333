package kernels

import (
	"math"

	"github.com/avokern/avokern/internal/bntile"
)

// A bnCoefficient is a value for each channel of a group, and the same values
// spread over the columns that kernels read.
type bnCoefficient struct {
	channels, columns []float32
	separate          []float32 // the memory of channels, unless the columns will do
}

func (c *bnCoefficient) prepare(channels, columns int, same bool) {
	c.columns = resize(c.columns, columns)
	if c.channels = c.columns; !same {
		c.separate = resize(c.separate, channels)
		c.channels = c.separate
	}
}

// spread fills the coefficients' columns.
func (w *bnWorker) spread(coefficients ...*bnCoefficient) {
	j := w.job
	if j.oneColumnEach() {
		return
	}
	for _, c := range coefficients {
		if j.repeat > 1 {
			bnRepeat(c.columns, c.channels[:w.count], j.repeat)
			continue
		}
		for block := range w.blocks {
			columns := c.columns[block*w.columns:][:j.fold*w.width]
			for n := copy(columns, c.channels[block*w.width:][:w.width]); n < len(columns); n *= 2 {
				copy(columns[n:], columns[:n])
			}
		}
	}
}

// bnNormalizers splits each channel's normalisation into
//
//	d = x·scale − shift        (x − mean)·invStd = (d − centre)·factor
//
// Kernels compute d, and the rest goes into their other coefficients. Where the
// mean is near zero, d is x itself, and if that holds for the whole group the
// kernels skip the step. Otherwise d takes off the mean, so that nothing cancels
// later. The scale is a power of two, so d is rounded once. It brings d near 1 if the
// spread is extreme, or if the caller found that a product overflowed.
type bnNormalizers struct {
	invStd, centre, factor []float32
	scale, shift           bnCoefficient
	shifted                bntile.Options
	spare                  [3][]float32 // for those of the first three that are not the caller's
}

func (w *bnWorker) normalize(overflowed bool) {
	j, n := w.job, w.count
	var mean []float32
	if j.source == fromRunning {
		mean, w.invStd = own(w, j.runningMean), w.spare[0][:n]
		AddScalar(w.invStd, own(w, j.runningVar), j.Epsilon)
		Rsqrt(w.invStd, w.invStd)
	} else {
		mean, w.invStd = own(w, j.mean), own(w, j.invStd)
	}
	w.centre, w.factor, w.shifted = mean, w.invStd, 0
	if !overflowed && allNearZero(mean, w.invStd, j.Epsilon) {
		return
	}

	w.centre, w.factor, w.shifted = w.spare[1][:n], w.spare[2][:n], bntile.Shifted
	scale, shift := w.scale.channels[:n], w.shift.channels[:n]
	for i, s := range w.invStd {
		switch m := mean[i]; {
		case !overflowed && nearZero(m, s, j.Epsilon):
			scale[i], shift[i], w.centre[i], w.factor[i] = 1, 0, m, s
		case !overflowed && !needsScale(s):
			scale[i], shift[i], w.centre[i], w.factor[i] = 1, shortNaN(m), 0, s
		default:
			scale[i] = scaleFor(m, s)
			shift[i], w.centre[i], w.factor[i] = shortNaN(m*scale[i]), 0, s/scale[i]
		}
	}
	w.spread(&w.scale, &w.shift)
}

func needsScale(invStd float32) bool { return invStd < 0x1p-16 || invStd > 0x1p16 }

// nearZero tests |mean| <= 3σ, by σ²·invStd² = 1 − ε·invStd², less a margin for
// the rounding of invStd.
func nearZero(mean, invStd, epsilon float32) bool {
	return (mean*mean+9*epsilon)*(invStd*invStd) <= 9*0.999 && !needsScale(invStd)
}

func allNearZero(mean, invStd []float32, epsilon float32) bool {
	for i, s := range invStd[:len(mean)] {
		if !nearZero(mean[i], s, epsilon) {
			return false
		}
	}
	return true
}

func allFinite[T float32 | float64](s []T) bool {
	for _, x := range s {
		if x-x != 0 {
			return false
		}
	}
	return true
}

// ownOr returns the group's part of s or, for nil, scratch filled with otherwise.
func (w *bnWorker) ownOr(s []float32, otherwise float32, scratch []float32) []float32 {
	if s != nil {
		return own(w, s)
	}
	for i := range scratch {
		scratch[i] = otherwise
	}
	return scratch
}

// scaleFor returns a normal power of two near invStd that leaves mean finite.
func scaleFor(mean, invStd float32) float32 {
	_, wanted := math.Frexp(float64(invStd))
	_, taken := math.Frexp(float64(mean))
	return float32(math.Ldexp(1, max(-126, min(wanted, 100-max(taken, 0)))))
}

// intercept returns what remains of slope·(d − centre) + c besides slope·d. Two
// roundings do no harm, since the centre is within 3σ of zero.
func intercept(c, slope, centre float32) float32 {
	if centre != 0 { // an infinite slope times 0 would be NaN
		c -= slope * centre
	}
	return c
}

// shortNaN drops the payload of a NaN, which could carry into the sign when the
// kernels round to bf16.
func shortNaN(x float32) float32 {
	if x != x {
		return math.Float32frombits(0x7FC00000)
	}
	return x
}
