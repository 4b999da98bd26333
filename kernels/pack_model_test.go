package kernels_test

import (
	"cmp"
	"encoding/binary"
	"math/rand/v2"

	"github.com/avokern/avokern/internal/mem"
	"github.com/avokern/avokern/kernels"
)

// A packing is the packed format of one operand, straight from its definition.
// A line is a row of A or a column of B.
type packing[T kernels.Packable] struct {
	operand  string // "A" or "B"
	lines, k int
	kernels.PackOptions
}

func roundUp(n, unit int) int { return (n + unit - 1) / unit * unit }

func (p *packing[T]) panel() int   { return cmp.Or(p.Panel, 32) }
func (p *packing[T]) paddedK() int { return roundUp(p.k, 32/mem.SizeOf[T]()) }
func (p *packing[T]) ld() int      { return cmp.Or(p.Stride, p.leastStride()) }
func (p *packing[T]) len() int     { return roundUp(p.lines, p.panel()) * p.ld() }

func (p *packing[T]) leastStride() int {
	if p.Sums {
		return p.paddedK() + 32
	}
	return p.paddedK()
}

// offset returns where element q of line i lies.
func (p *packing[T]) offset(i, q int) int {
	D, G, P, ld := 32/mem.SizeOf[T](), 4/mem.SizeOf[T](), p.panel(), p.ld()
	if p.operand == "A" {
		return (i/32)*32*ld + (q/D)*D*32 + (i%32/8)*8*D + (q%D/G)*8*G + (i%8)*G + q%G
	}
	return (i/P)*P*ld + (q/D)*D*P + (i%P)*D + q%D
}

func (p *packing[T]) linesAreRows() bool { return (p.operand == "A") != p.Trans }

// plainShape returns the shape of the matrix that is packed.
func (p *packing[T]) plainShape() (rows, cols int) {
	if p.linesAreRows() {
		return p.lines, p.k
	}
	return p.k, p.lines
}

// model packs src, and returns the sum of each line.
func (p *packing[T]) model(dst []T, src kernels.Matrix[T]) []int32 {
	P, K := p.panel(), p.paddedK()
	for panel := range roundUp(p.lines, P) / P {
		clear(dst[panel*P*p.ld():][:K*P])
	}
	lineStep, step := max(src.Stride, src.Cols), 1
	if !p.linesAreRows() {
		lineStep, step = step, lineStep
	}
	sums := make([]int32, roundUp(p.lines, P))
	for i := range p.lines {
		for q := range p.k {
			x := src.Data[i*lineStep+q*step]
			dst[p.offset(i, q)] = x
			sums[i] += int32(x)
		}
	}
	if p.Sums {
		for i, sum := range sums {
			binary.LittleEndian.PutUint32(mem.Bytes(dst[i/P*P*p.ld()+K*P:])[i%P*4:], uint32(sum))
		}
	}
	return sums[:p.lines]
}

// everyPacking returns each operand with each valid Trans, Sums and Panel.
func everyPacking[T kernels.Packable](lines, k int) (list []packing[T]) {
	for _, p := range []packing[T]{{operand: "A"}, {operand: "B"}, {operand: "B", PackOptions: kernels.PackOptions{Panel: 48}}} {
		p.lines, p.k = lines, k
		for options := range 4 / mem.SizeOf[T]() {
			p.Trans, p.Sums = options&1 != 0, options&2 != 0
			list = append(list, p)
		}
	}
	return list
}

func (p *packing[T]) chooseOptions(r *rand.Rand) {
	p.Trans, p.Sums, p.Panel = r.IntN(2) == 0, r.IntN(2) == 0 && mem.SizeOf[T]() == 1, pick(r, 0, 32)
	if p.operand == "B" && r.IntN(2) == 0 {
		p.Panel = 48
	}
	p.chooseStride(r)
}

func (p *packing[T]) chooseStride(r *rand.Rand) {
	p.Stride = pick(r, 0, p.leastStride(), p.leastStride()+1, p.leastStride()+r.IntN(40))
}

func (p *packing[T]) packedLen() (int, error) {
	if p.operand == "A" {
		return kernels.PackedALen[T](p.lines, p.k, &p.PackOptions)
	}
	return kernels.PackedBLen[T](p.k, p.lines, &p.PackOptions)
}

func (p *packing[T]) pack(dst []T, src kernels.Matrix[T]) error {
	if p.operand == "A" {
		return kernels.PackA(dst, src, &p.PackOptions)
	}
	return kernels.PackB(dst, src, &p.PackOptions)
}

func (p *packing[T]) unpack(dst kernels.Matrix[T], src []T) error {
	if p.operand == "A" {
		return kernels.UnpackA(dst, src, &p.PackOptions)
	}
	return kernels.UnpackB(dst, src, &p.PackOptions)
}
