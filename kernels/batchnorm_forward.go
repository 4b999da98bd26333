package kernels

import (
	"math"
	"slices"
)

// forward takes the worker's group through a forward operation.
func (w *bnWorker) forward() {
	j := w.job
	switch j.source {
	case fromBatch:
		w.moments()
	case fromParts:
		w.mergeMoments()
	}
	if j.toPart {
		w.writePart()
		return
	}
	if j.source != fromRunning {
		w.writeStatistics()
	}
	w.normalizers()
	beta := own(w, j.beta)
	for i := range w.count {
		w.c[i] = valueOr(beta, i, 0)
	}
	w.spread(w.scale, w.shift, w.a, w.c)
	w.apply(&bnForwardApplyPass, &j.sampled, j.options)
}

func valueOr(s []float32, i int, otherwise float32) float32 {
	if s == nil {
		return otherwise
	}
	return s[i]
}

func (w *bnWorker) writePart() {
	j := w.job
	copy(own(w, j.parts[1:]), w.stat1)
	copy(own(w, j.parts[1+j.C:]), w.stat2)
}

// eachPart calls visit with each rank's count and its statistics of the group.
func (w *bnWorker) eachPart(visit func(count float64, stat1, stat2 []float64)) {
	j := w.job
	for part := range slices.Chunk(j.parts, j.statsLen()) {
		if part[0] > 0 {
			visit(part[0], own(w, part[1:]), own(w, part[1+j.C:]))
		}
	}
}

// mergeMoments joins the ranks' moments by the formula of Chan, Golub and
// LeVeque, which subtracts no sums of squares.
func (w *bnWorker) mergeMoments() {
	mean, squares := w.stat1[:w.count], w.stat2[:w.count]
	clear(mean)
	clear(squares)
	before := 0.0
	w.eachPart(func(count float64, partMean, partSquares []float64) {
		weight := count / (before + count)
		for i := range mean {
			gap := partMean[i] - mean[i]
			mean[i] += gap * weight
			squares[i] += partSquares[i] + gap*gap*before*weight
		}
		before += count
	})
}

// writeStatistics turns the moments into Mean, InvStd and the running statistics.
func (w *bnWorker) writeStatistics() {
	j := w.job
	mean, invStd := own(w, j.mean), own(w, j.invStd)
	perValue, epsilon := 1/max(j.total, 1), float64(j.Epsilon)
	for i := range mean {
		mean[i], invStd[i] = float32(w.stat1[i]), inverseStd(w.stat2[i]*perValue, epsilon)
	}
	if j.runningMean == nil || j.total == 0 {
		return
	}
	runningMean, runningVar := own(w, j.runningMean), own(w, j.runningVar)
	momentum := float64(j.Momentum)
	unbiased := momentum / (j.total - 1)
	for i := range runningMean {
		runningMean[i] = float32((1-momentum)*float64(runningMean[i]) + momentum*w.stat1[i])
		runningVar[i] = float32((1-momentum)*float64(runningVar[i]) + unbiased*w.stat2[i])
	}
}

func inverseStd(variance, epsilon float64) float32 { return float32(1 / math.Sqrt(variance+epsilon)) }

// normalizers chooses each channel's d = x·scale − shift, sets b to the factor
// that makes d·b = (x − mean)·invstd, and a to gamma·b.
//
// The scale is a power of two, so d is rounded once, as x − mean would be. It
// is 1 unless the data is so large or small that d, or a product of it, could
// leave the range of float32.
func (w *bnWorker) normalizers() {
	j := w.job
	mean, invStd := own(w, j.mean), own(w, j.invStd)
	if j.source == fromRunning {
		mean, invStd = own(w, j.runningMean), w.b[:w.count]
		for i, variance := range own(w, j.runningVar) {
			invStd[i] = inverseStd(float64(variance), float64(j.Epsilon))
		}
	}
	var gamma []float32
	if !j.toPart {
		gamma = own(w, j.gamma)
	}
	n := w.count
	scale, shift, a, b := w.scale[:n], w.shift[:n], w.a[:n], w.b[:n]
	for i, factor := range invStd[:n] {
		scale[i], shift[i] = 1, mean[i]
		if factor < 0x1p-16 || factor > 0x1p16 {
			scale[i] = scaleFor(mean[i], factor)
			shift[i] *= scale[i]
			factor /= scale[i]
		}
		a[i], b[i] = valueOr(gamma, i, 1)*factor, factor
	}
}

// scaleFor returns a normal power of two near invStd that leaves mean finite.
func scaleFor(mean, invStd float32) float32 {
	_, wanted := math.Frexp(float64(invStd))
	_, taken := math.Frexp(float64(mean))
	return float32(math.Ldexp(1, max(-126, min(wanted, 100-max(taken, 0)))))
}
