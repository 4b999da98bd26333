package kernels_test

// This file holds batch norm as its formulas state it, in float64 and on plain
// NCHW arrays, and the translation between those arrays and real tensors.

import (
	"cmp"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/avokern/avokern/kernels"
)

// A bnModel is a batch norm's inputs. Nil means what it does in BatchNormTensors.
type bnModel struct {
	kernels.BatchNormConfig
	x, residual, dy, gamma, beta []float64
}

func (m *bnModel) strides() (h, w int) { return max(m.StrideH, 1), max(m.StrideW, 1) }

func (m *bnModel) outSize() (h, w int) {
	sh, sw := m.strides()
	return (m.H + sh - 1) / sh, (m.W + sw - 1) / sw
}

func (m *bnModel) inLen() int { return m.N * m.C * m.H * m.W }

func (m *bnModel) outLen() int {
	h, w := m.outSize()
	return m.N * m.C * h * w
}

func (m *bnModel) count() float64    { return float64(m.N * m.H * m.W) }
func (m *bnModel) channel(i int) int { return i / (m.H * m.W) % m.C }

// source returns the input element that output element o comes from.
func (m *bnModel) source(o int) int {
	oh, ow := m.outSize()
	sh, sw := m.strides()
	return (o/(oh*ow)*m.H+o/ow%oh*sh)*m.W + o%ow*sw
}

func at(s []float64, i int, ifNil float64) float64 {
	if s == nil {
		return ifNil
	}
	return s[i]
}

func (m *bnModel) moments() (mean, variance []float64) {
	mean, variance = make([]float64, m.C), make([]float64, m.C)
	for i, x := range m.x {
		mean[m.channel(i)] += x
	}
	for c := range mean {
		mean[c] /= max(m.count(), 1)
	}
	for i, x := range m.x {
		d := x - mean[m.channel(i)]
		variance[m.channel(i)] += d * d / m.count()
	}
	return mean, variance
}

func (m *bnModel) invStd(variance []float64) []float64 {
	invStd := make([]float64, m.C)
	for c, v := range variance {
		invStd[c] = 1 / math.Sqrt(v+float64(cmp.Or(m.Epsilon, 1e-5)))
	}
	return invStd
}

func (m *bnModel) forward(mean, invStd []float64) []float64 {
	y := make([]float64, m.outLen())
	for o := range y {
		i := m.source(o)
		c := m.channel(i)
		y[o] = at(m.gamma, c, 1)*(m.x[i]-mean[c])*invStd[c] + at(m.beta, c, 0) + at(m.residual, i, 0)
		if m.ReLU != kernels.NoReLU {
			y[o] = max(y[o], 0)
		}
	}
	return y
}

type bnGradients struct{ dx, dresidual, dgamma, dbeta []float64 }

func (m *bnModel) backward(y, mean, invStd []float64, frozen bool) bnGradients {
	g := bnGradients{make([]float64, m.inLen()), make([]float64, m.inLen()), make([]float64, m.C), make([]float64, m.C)}
	normal := func(i int) float64 { return (m.x[i] - mean[m.channel(i)]) * invStd[m.channel(i)] }
	for o, dy := range m.dy {
		if m.ReLU != kernels.NoReLU && y[o] <= 0 {
			dy = 0
		}
		i := m.source(o)
		g.dresidual[i] = dy
		g.dbeta[m.channel(i)] += dy
		g.dgamma[m.channel(i)] += dy * normal(i)
	}
	for i, gated := range g.dresidual {
		c := m.channel(i)
		if !frozen {
			gated -= (g.dbeta[c] + normal(i)*g.dgamma[c]) / m.count()
		}
		g.dx[i] = at(m.gamma, c, 1) * invStd[c] * gated
	}
	return g
}

// A side is where the input's or the output's elements lie in a real tensor.
type side struct {
	n, c, h, w, block int
	pad               kernels.Padding
}

func sidesOf(config kernels.BatchNormConfig) (in, out side) {
	block := map[kernels.Layout]int{
		kernels.NCHW: 1, kernels.NHWC: max(config.C, 1),
		kernels.Blocked8: 8, kernels.Blocked16: 16, kernels.Blocked32: 32, kernels.Blocked64: 64,
	}[config.Layout]
	oh, ow := (&bnModel{BatchNormConfig: config}).outSize()
	return side{config.N, config.C, config.H, config.W, block, config.PadIn}, side{config.N, config.C, oh, ow, block, config.PadOut}
}

func (s side) len() int { return s.n * s.c * (s.h + 2*s.pad.H) * (s.w + 2*s.pad.W) }

// each calls visit with every element's index in plain NCHW and in the tensor.
func (s side) each(visit func(plain, index int)) {
	plain := 0
	for n := range s.n {
		for c := range s.c {
			for h := range s.h {
				row := ((n*(s.c/s.block)+c/s.block)*(s.h+2*s.pad.H)+h+s.pad.H)*(s.w+2*s.pad.W) + s.pad.W
				for w := range s.w {
					visit(plain, (row+w)*s.block+c%s.block)
					plain++
				}
			}
		}
	}
}

func toElem[T kernels.Float](x float64) T {
	if _, isBF16 := any(T(0)).(kernels.BF16); isBF16 {
		return T(kernels.NewBF16(float32(x)))
	}
	return T(x)
}

func fromElem[T kernels.Float](x T) float64 {
	if b, isBF16 := any(x).(kernels.BF16); isBF16 {
		return float64(b.Float32())
	}
	return float64(x)
}

// rounding is the relative error of storing a T, beyond float32's own.
func rounding[T kernels.Float]() float64 {
	if _, isBF16 := any(T(0)).(kernels.BF16); isBF16 {
		return 0x1p-8
	}
	return 0
}

// blank returns a tensor of NaN, which shows if it is read or left unwritten.
func blank[T kernels.Float](n int) []T {
	tensor := make([]T, n)
	nan := toElem[T](math.NaN())
	for i := range tensor {
		tensor[i] = nan
	}
	return tensor
}

// place returns plain as a tensor, and rounds plain to what that holds.
func place[T kernels.Float](s side, plain []float64) []T {
	if plain == nil {
		return nil
	}
	tensor := blank[T](s.len())
	s.each(func(p, i int) {
		tensor[i] = toElem[T](plain[p])
		plain[p] = fromElem(tensor[i])
	})
	return tensor
}

// collect returns a tensor as a plain array, and checks that its rim is blank.
func collect[T kernels.Float](t *testing.T, name string, s side, tensor []T) []float64 {
	t.Helper()
	plain, inside := make([]float64, s.n*s.c*s.h*s.w), make([]bool, len(tensor))
	s.each(func(p, i int) { plain[p], inside[i] = fromElem(tensor[i]), true })
	for i, x := range tensor {
		if !inside[i] && !math.IsNaN(fromElem(x)) {
			t.Fatalf("%s[%d] is in the rim, and was written", name, i)
		}
	}
	return plain
}

func channelSide(c int) side { return side{n: 1, c: c, h: 1, w: 1, block: 1} }

func widen(s []float32) []float64 {
	wide := make([]float64, len(s))
	for i, x := range s {
		wide[i] = float64(x)
	}
	return wide
}

// build returns the model's batch norm with every tensor, the outputs blank.
func build[T kernels.Float](t testing.TB, m *bnModel) (*kernels.BatchNorm[T], *kernels.BatchNormTensors[T]) {
	t.Helper()
	bn, err := kernels.NewBatchNorm[T](m.BatchNormConfig)
	if err != nil {
		t.Fatal(err)
	}
	in, out := sidesOf(m.BatchNormConfig)
	return bn, &kernels.BatchNormTensors[T]{
		X: place[T](in, m.x), Residual: place[T](in, m.residual), DY: place[T](out, m.dy),
		Gamma: place[float32](channelSide(m.C), m.gamma), Beta: place[float32](channelSide(m.C), m.beta),
		Y: blank[T](out.len()), DX: blank[T](in.len()), DResidual: blank[T](in.len()), Mask: make(kernels.Mask, bn.MaskLen()),
		DGamma: blank[float32](m.C), DBeta: blank[float32](m.C), Mean: blank[float32](m.C), InvStd: blank[float32](m.C),
	}
}

func normals(r *rand.Rand, n int, mean, deviation float64) []float64 {
	s := make([]float64, n)
	for i := range s {
		s[i] = mean + deviation*r.NormFloat64()
	}
	return s
}

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

// randomConfig returns a configuration of up to about size elements.
func randomConfig(r *rand.Rand, size int) kernels.BatchNormConfig {
	for {
		c := kernels.BatchNormConfig{
			N: 1 + r.IntN(pick(r, 2, 5, 40)), C: 1 + r.IntN(pick(r, 4, 20, 140, 300, 2500)),
			H: 1 + r.IntN(pick(r, 1, 4, 16, 90)), W: 1 + r.IntN(pick(r, 1, 4, 16, 300)),
			Layout:  pick(r, kernels.NCHW, kernels.NHWC, kernels.Blocked8+kernels.Layout(r.IntN(4))),
			ReLU:    kernels.ReLUMode(r.IntN(3)),
			Epsilon: pick[float32](r, 0, 0, 1e-3),
			Threads: r.IntN(4),
		}
		if in, _ := sidesOf(c); c.Layout != kernels.NHWC {
			c.C = (c.C + in.block - 1) / in.block * in.block
		} else if r.IntN(3) == 0 {
			c.C = (c.C + 7) &^ 7
		}
		if r.IntN(3) == 0 {
			c.StrideH, c.StrideW = r.IntN(4), r.IntN(4)
		}
		if r.IntN(3) == 0 {
			c.PadIn = kernels.Padding{H: r.IntN(3), W: r.IntN(3)}
			c.PadOut = pick(r, c.PadIn, kernels.Padding{H: r.IntN(3), W: r.IntN(3)})
		}
		if n := c.N * c.C * c.H * c.W; n <= size && n >= size/16*r.IntN(2) {
			return c
		}
	}
}

// randomModel gives each channel a mean and a spread of its own.
func randomModel(r *rand.Rand, config kernels.BatchNormConfig) *bnModel {
	m := &bnModel{BatchNormConfig: config}
	mean, spread := normals(r, m.C, 0, 3), normals(r, m.C, 2, 0.5)
	m.x, m.dy = normals(r, m.inLen(), 0, 1), normals(r, m.outLen(), 0.1, 1)
	for i := range m.x {
		m.x[i] = mean[m.channel(i)] + spread[m.channel(i)]*m.x[i]
	}
	m.residual = pick(r, nil, normals(r, m.inLen(), 0, 1))
	m.gamma, m.beta = pick(r, nil, normals(r, m.C, 0.5, 1)), pick(r, nil, normals(r, m.C, 0, 1))
	return m
}
