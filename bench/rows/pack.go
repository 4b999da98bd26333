package rows

import (
	"fmt"
	"slices"

	"github.com/avokern/avokern/bench/internal/measure"
	"github.com/avokern/avokern/bench/internal/shm"
	"github.com/avokern/avokern/kernels"
)

func init() { register(oneThread(packRows)) }

// packShapes are the operand's rows and columns: in cache, odd, and beyond the cache.
var packShapes = [][2]int{{192, 192}, {250, 301}, {6144, 6144}}

// A packing is an operand, A or B, and its options.
type packing struct {
	operand string
	kernels.PackOptions
}

func packRows() []measure.Row {
	return slices.Concat(packings[int8](shm.I8), packings[kernels.BF16](shm.BF16))
}

func packings[T kernels.Packable](typ shm.Type) []measure.Row {
	var rows []measure.Row
	add := func(p packing, unpack bool) {
		group := "pack/" + string(typ)
		for _, shape := range packShapes {
			name := fmt.Sprintf("%s/%dx%d", p.name(unpack), shape[0], shape[1])
			rows = append(rows, movementRow(group, name, besideCopy, func(s source) (movement, error) {
				return posePacking[T](s, typ, p, shape[0], shape[1], unpack)
			}))
		}
	}
	for _, p := range []packing{{operand: "a"}, {operand: "b"}, {"b", kernels.PackOptions{Panel: 48}}} {
		for _, p.Trans = range []bool{false, true} {
			add(p, false)
			if typ.Size() == 1 {
				withSums := p
				withSums.Sums = true
				add(withSums, false)
			}
			if p.Panel == 0 {
				add(p, true)
			}
		}
	}
	return rows
}

// name returns words such as "b48-trans-sums" and "a-unpack".
func (p packing) name(unpack bool) string {
	name := p.operand
	if p.Panel != 0 {
		name += fmt.Sprint(p.Panel)
	}
	if p.Trans {
		name += "-trans"
	}
	if p.Sums {
		name += "-sums"
	}
	if unpack {
		name += "-unpack"
	}
	return name
}

func posePacking[T kernels.Packable](s source, typ shm.Type, p packing, rows, cols int, unpack bool) (movement, error) {
	packedLen, into, outOf := kernels.PackedALen[T], kernels.PackA[T], kernels.UnpackA[T]
	if p.operand == "b" {
		packedLen, into, outOf = kernels.PackedBLen[T], kernels.PackB[T], kernels.UnpackB[T]
	}
	opt := &p.PackOptions
	n, err := packedLen(rows, cols, opt)
	if err != nil {
		return movement{}, err
	}
	if p.Trans {
		rows, cols = cols, rows
	}
	flat, packed := s.arbitrary(typ, rows*cols), s.New(typ, n)
	matrix, panels := kernels.Matrix[T]{Rows: rows, Cols: cols, Data: shm.View[T](flat)}, shm.View[T](packed)
	there := movement{
		ours: func() error { return into(panels, matrix, opt) },
		dst:  packed, bytes: len(flat.Bytes) + len(packed.Bytes),
	}
	if !unpack {
		return there, nil
	}
	back := movement{ours: func() error { return outOf(matrix, panels, opt) }, dst: flat, bytes: there.bytes}
	return back, there.ours()
}
