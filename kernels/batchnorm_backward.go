package kernels

import "github.com/avokern/avokern/internal/bntile"

// backward takes the worker's group through a backward operation.
func (w *bnWorker) backward() {
	j := w.job
	w.normalize(false)
	dbeta, dgamma := w.stat1[:w.count], w.stat2[:w.count]
	switch {
	case j.source == fromParts:
		clear(dbeta)
		clear(dgamma)
		w.eachPart(func(_ float64, partDBeta, partDGamma []float64) {
			addTo(dbeta, partDBeta)
			addTo(dgamma, partDGamma)
		})
	case j.toPart || j.dgamma != nil || j.dbeta != nil || j.dx != nil && j.source != fromRunning:
		w.measure(&bnBackwardStatsPass, &j.sampled)
		if !allFinite(dgamma) {
			w.normalize(true)
			w.measure(&bnBackwardStatsPass, &j.sampled)
		}
		centres := w.centre[:w.count]
		for i, factor := range w.factor[:w.count] {
			dgamma[i] = (dgamma[i] - float64(centres[i])*dbeta[i]) * float64(factor)
		}
	}
	if j.toPart {
		w.writePart()
		return
	}
	narrow(own(w, j.dbeta), dbeta)
	narrow(own(w, j.dgamma), dgamma)
	if j.dx != nil || j.dresidual != nil {
		w.inputGradient(dbeta, dgamma)
	}
}

func narrow(dst []float32, src []float64) {
	for i, x := range src[:len(dst)] {
		dst[i] = float32(x)
	}
}

// inputGradient writes DX and DResidual.
func (w *bnWorker) inputGradient(dbeta, dgamma []float64) {
	j, n := w.job, w.count
	a, b, c := w.a.channels[:n], w.b.channels[:n], w.c.channels[:n]
	gamma, invStd, centres, dbeta, dgamma := w.ownOr(j.gamma, 1, a)[:n], w.invStd[:n], w.centre[:n], dbeta[:n], dgamma[:n]
	perValue := 1 / max(j.total, 1)
	for i, factor := range w.factor[:n] {
		a[i] = shortNaN(gamma[i] * invStd[i])
		minusShare := -float64(a[i]) * perValue
		b[i] = shortNaN(float32(minusShare * float64(factor) * dgamma[i]))
		c[i] = shortNaN(intercept(float32(minusShare*dbeta[i]), b[i], centres[i]))
	}
	if j.source == fromRunning {
		clear(c)
	}
	w.spread(&w.a, &w.b, &w.c)
	if j.strided {
		// Skipped pixels have a gradient too, through the statistics.
		w.apply(&bnBackwardApplyPass, &j.all, bntile.NoGradient)
	}
	w.apply(&bnBackwardApplyPass, &j.sampled, 0)
}
