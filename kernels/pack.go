package kernels

import (
	"fmt"

	"github.com/avokern/avokern/internal/mem"
	"github.com/avokern/avokern/internal/packing"
)

// Packable is the types of 8 and 16 bits, [BF16] and [F16] among them.
type Packable interface {
	~int8 | ~uint8 | ~int16 | ~uint16
}

// PackOptions describes a packed operand. Nil means the zero value.
//
// For elements of E bytes, D is 32/E, G is 4/E, and K is k rounded up to D.
type PackOptions struct {
	Trans  bool // the matrix holds the transpose of the operand
	Sums   bool // Panel int32 sums follow each panel's K·Panel elements; 8-bit types only
	Panel  int  // P: 32 for A, and 32 or 48 for B; 0 means 32
	Stride int  // ld: a panel takes P·ld elements; 0 means the least, which is K, or K + 32 with Sums
}

// PackA writes the m×k operand A in the format of oneDNN's systolic kernels. With
// the letters of [PackOptions], A[i][p] goes to
//
//	dst[(i/32)*32*ld + (p/D)*D*32 + (i%32/8)*8*D + (p%D/G)*8*G + (i%8)*G + p%G]
//
// Partial panels and tiles are filled with zeros. The sums are those of A's rows,
// signed if T is, modulo 2^32. Nothing else is written. dst holds at least
// [PackedALen] elements.
func PackA[T Packable](dst []T, src Matrix[T], opt *PackOptions) error {
	return failed("PackA", movePacked(systolicA, dst, src, opt, false))
}

// PackB is [PackA] for the k×n operand B, with the sums of its columns. B[p][j]
// goes to
//
//	dst[(j/P)*P*ld + (p/D)*D*P + (j%P)*D + p%D]
func PackB[T Packable](dst []T, src Matrix[T], opt *PackOptions) error {
	return failed("PackB", movePacked(systolicB, dst, src, opt, false))
}

// UnpackA undoes [PackA] with the same options. The shape of dst gives m and k.
func UnpackA[T Packable](dst Matrix[T], src []T, opt *PackOptions) error {
	return failed("UnpackA", movePacked(systolicA, src, dst, opt, true))
}

// UnpackB undoes [PackB] with the same options. The shape of dst gives k and n.
func UnpackB[T Packable](dst Matrix[T], src []T, opt *PackOptions) error {
	return failed("UnpackB", movePacked(systolicB, src, dst, opt, true))
}

// PackedALen returns the elements that [PackA] needs for an m×k operand, whether
// or not its matrix is transposed.
func PackedALen[T Packable](m, k int, opt *PackOptions) (int, error) {
	f, err := newPackFormat(systolicA, m, k, mem.SizeOf[T](), opt)
	return f.length, failed("PackedALen", err)
}

// PackedBLen returns the elements that [PackB] needs for a k×n operand, whether
// or not its matrix is transposed.
func PackedBLen[T Packable](k, n int, opt *PackOptions) (int, error) {
	f, err := newPackFormat(systolicB, n, k, mem.SizeOf[T](), opt)
	return f.length, failed("PackedBLen", err)
}

// UnpackSums reads the sums of an operand of depth k that was packed with the
// same options: len(dst) rows of A, or columns of B.
func UnpackSums[T Packable](dst []int32, src []T, k int, opt *PackOptions) error {
	f, err := newPackFormat(systolicB, len(dst), k, mem.SizeOf[T](), opt)
	switch {
	case err != nil:
	case !f.sums:
		err = badField("opt.Sums", false, "true")
	case len(src) < f.length:
		err = f.tooShort("src", len(src))
	default:
		sums, packed := vectorView(dst), f.view(mem.Bytes(src))
		if sums.overlaps(&packed) {
			err = overlapping("dst", "src")
		}
		for p := 0; err == nil && p < packed.rows; p++ {
			copy(mem.Bytes(dst[p*f.panel:]), f.sumsOf(&packed, p))
		}
	}
	return failed("UnpackSums", err)
}

// A packKind is a family of layouts that has kernels.
type packKind int

const (
	systolicA packKind = iota
	systolicB
	byteWords
)

// A packFormat is the shape of a packed operand, in elements.
type packFormat struct {
	layout            packing.Layout
	lanes, depth      int
	panel, padded, ld int // P, K and ld
	panels, length    int
	sums              bool
}

func newPackFormat(which packKind, lanes, depth, size int, opt *PackOptions) (packFormat, error) {
	var o PackOptions
	if opt != nil {
		o = *opt
	}
	f := packFormat{layout: packing.SystolicA(size), lanes: lanes, depth: depth, panel: 32, sums: o.Sums}
	lanesName, panels := "m", "0 or 32"
	if which == systolicB {
		f.layout, lanesName, panels = packing.SystolicB(size), "n", "0, 32 or 48"
	}
	f.padded = (depth + f.layout.Depth - 1) & -f.layout.Depth
	least := f.padded
	if o.Sums {
		least += 32
	}
	f.ld, f.panels = max(o.Stride, least), int((uint(lanes)+31)/32)
	switch {
	case lanes < 0:
		return packFormat{}, badField(lanesName, lanes, "0 or more")
	case depth < 0:
		return packFormat{}, badField("k", depth, "0 or more")
	case o.Sums && size != 1:
		return packFormat{}, badField("opt.Sums", true, "false for elements of 16 bits")
	case o.Stride != 0 && o.Stride < least:
		return packFormat{}, badField("opt.Stride", o.Stride, fmt.Sprintf("0, or at least %d for k = %d", least, depth))
	case o.Panel == 48 && which == systolicB:
		f.panel, f.panels = 48, int((uint(lanes)+47)/48)
	case o.Panel != 0 && o.Panel != 32:
		return packFormat{}, badField("opt.Panel", o.Panel, panels)
	}
	if _, ok := checkedProduct(f.panels, f.panel, f.ld, size); !ok || least < 0 || f.padded < 0 {
		return packFormat{}, fmt.Errorf("%s is %d, k is %d and opt.Stride is %d, need a size that does not overflow", lanesName, lanes, depth, o.Stride)
	}
	f.length = f.panels * f.panel * f.ld
	return f, nil
}

func (f *packFormat) tooShort(name string, length int) error {
	return fmt.Errorf("len(%s) is %d, need at least %d for %d panels of %d·%d", name, length, f.length, f.panels, f.panel, f.ld)
}

// view returns a row for each panel, without the gap at its end.
func (f *packFormat) view(packed []byte) view {
	v := view{rows: f.panels, width: f.panel * f.padded * f.layout.ElemBytes, stride: f.panel * f.ld * f.layout.ElemBytes}
	if f.sums {
		v.width += 4 * f.panel
	}
	if v.rows > 0 && v.width > 0 {
		v.data = packed[:(v.rows-1)*v.stride+v.width]
	}
	return v
}

func (f *packFormat) sumsOf(packed *view, panel int) []byte {
	return packed.row(panel)[f.panel*f.padded : packed.width]
}

// movePacked checks the arguments, and packs, or unpacks if back is set.
func movePacked[T Packable](which packKind, packed []T, matrix Matrix[T], opt *PackOptions, back bool) error {
	packedName, matrixName := "dst", "src"
	if back {
		packedName, matrixName = matrixName, packedName
	}
	if err := matrix.check(matrixName); err != nil {
		return err
	}
	p := packer{kind: which, across: (opt != nil && opt.Trans) == (which == systolicA), back: back, signed: ^T(0) < 0}
	lanes, depth := matrix.Rows, matrix.Cols
	if p.across {
		lanes, depth = depth, lanes
	}
	var err error
	if p.packFormat, err = newPackFormat(which, lanes, depth, mem.SizeOf[T](), opt); err != nil {
		return err
	}
	if len(packed) < p.length {
		return p.tooShort(packedName, len(packed))
	}
	p.packed, p.matrix = p.view(mem.Bytes(packed)), matrix.view()
	if p.packed.overlaps(&p.matrix) {
		return overlapping("dst", "src")
	}
	p.run()
	return nil
}
