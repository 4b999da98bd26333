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
	a, c := w.a.channels[:w.count], w.c.channels[:w.count]
	for _, overflowed := range []bool{false, true} {
		w.normalize(overflowed)
		if forwardCoefficients(a, c, w.ownOr(j.gamma, 1, a), w.ownOr(j.beta, 0, c), w.factor, w.centre) {
			break
		}
	}
	w.spread(&w.a, &w.c)
	w.apply(&bnForwardApplyPass, &j.sampled, 0)
}

// forwardCoefficients makes a·d + c equal gamma·(d − centre)·factor + beta.
// It reports whether they are all finite.
func forwardCoefficients(a, c, gamma, beta, factor, centre []float32) (finite bool) {
	finite = true
	n := len(a)
	c, gamma, beta, factor, centre = c[:n], gamma[:n], beta[:n], factor[:n], centre[:n]
	for i := range a {
		slope := gamma[i] * factor[i]
		rest := intercept(beta[i], slope, centre[i])
		if slope*0+rest*0 != 0 {
			slope, rest, finite = shortNaN(slope), shortNaN(rest), false
		}
		a[i], c[i] = slope, rest
	}
	return finite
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
	narrow(mean, w.stat1)
	inverseStds(invStd, w.stat2, perValue, epsilon)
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

// inverseStds takes the roots in float32, but for variances beyond its range.
func inverseStds(invStd []float32, squares []float64, perValue, epsilon float64) {
	squares = squares[:len(invStd)]
	inRange := func(variance float64) bool { return variance >= 0x1p-126 && variance <= math.MaxFloat32 }
	allInRange := true
	for i, s := range squares {
		variance := s*perValue + epsilon
		invStd[i], allInRange = float32(variance), allInRange && inRange(variance)
	}
	if Rsqrt(invStd, invStd); allInRange {
		return
	}
	for i, s := range squares {
		if variance := s*perValue + epsilon; !inRange(variance) {
			invStd[i] = float32(1 / math.Sqrt(variance))
		}
	}
}
