package accuracy

import (
	"math"
	"math/rand/v2"
	"slices"
)

// A batch is the inputs that one goroutine works on at a time, and its buffers.
type batch struct {
	x, y     []float32
	mirrored bool // the second half of x is the first, negated
	rand     *rand.Rand

	exact     []float64
	best, got []float32 // the results of the best target, and of another
}

// reset makes room for n inputs. The seed alone decides what is random in them.
func (b *batch) reset(n int, seed uint64) {
	for _, s := range []*[]float32{&b.x, &b.y, &b.best, &b.got} {
		*s = slices.Grow((*s)[:0], n)[:n]
	}
	b.exact = slices.Grow(b.exact[:0], n)[:n]
	b.mirrored, b.rand = false, rand.New(rand.NewPCG(seed, 0))
}

func (b *batch) args(i int) Args { return Args{b.x[i], b.y[i]} }

// A source is a numbered set of inputs.
type source struct {
	count int64
	fill  func(b *batch, first int64) // fills the whole batch
}

func listed(inputs []Args) source {
	return source{int64(len(inputs)), func(b *batch, first int64) {
		for i := range b.x {
			b.x[i], b.y[i] = inputs[first+int64(i)][0], inputs[first+int64(i)][1]
		}
	}}
}

// strided is every stride-th bit pattern of a positive value, and its negative.
func strided(stride int64) source {
	return source{2 * ((signBit-1)/stride + 1), func(b *batch, first int64) {
		positive, negative := b.x[:len(b.x)/2], b.x[len(b.x)/2:]
		bits := uint32(first / 2 * stride)
		for i := range positive {
			positive[i], negative[i] = math.Float32frombits(bits), math.Float32frombits(bits|signBit)
			bits += uint32(stride)
		}
		b.mirrored = true
	}}
}

// drawn takes runs of pairs from each draw in turn. Were they mixed, nearly
// every vector would hold a rare value, and a fast path would go untested.
func drawn(draws []Draw, count int64) source {
	const run = 256
	return source{count, func(b *batch, first int64) {
		for i := range b.x {
			b.x[i], b.y[i] = draws[(first+int64(i))/run%int64(len(draws))](b.rand)
		}
	}}
}

// computeExact calls the reference once for each input, or each mirrored pair.
func (b *batch) computeExact(f *Function) {
	if !b.mirrored || f.symmetry == Asymmetric {
		f.reference(b.exact, b.x, b.y)
		return
	}
	half, sign := len(b.x)/2, float64(f.symmetry)
	f.reference(b.exact, b.x[:half], b.y)
	negative := b.exact[half:]
	for i, exact := range b.exact[:half] {
		negative[i] = sign * exact
	}
}
