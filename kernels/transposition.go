package kernels

import "github.com/avokern/avokern/internal/mem"

// A transposition cuts up the transposing of a matrix. Its fields are in bytes.
type transposition struct{ size, dstStride, srcStride int }

const inFirstCache = 16 << 10

// block transposes rows×cols elements with one call.
func (t transposition) block(dst, src []byte, rows, cols, ahead int, stream bool) {
	switch t.size {
	case 1:
		transpose1(dst, src, rows, cols, t.dstStride, t.srcStride, ahead, stream)
	case 2:
		transpose2(dst, src, rows, cols, t.dstStride, t.srcStride, ahead, stream)
	case 4:
		transpose4(dst, src, rows, cols, t.dstStride, t.srcStride, ahead, stream)
	case 8:
		transpose8(dst, src, rows, cols, t.dstStride, t.srcStride, ahead, stream)
	case 16:
		transpose16(dst, src, rows, cols, t.dstStride, t.srcStride, ahead, stream)
	case 32:
		transpose32(dst, src, rows, cols, t.dstStride, t.srcStride, ahead, stream)
	default:
		for c := range cols {
			copyRows(dst[c*t.dstStride:], src[c*t.size:], rows, t.size, t.size, t.srcStride, stream)
		}
	}
}

func (t transposition) at(dst, src []byte, r, c int) (to, from []byte) {
	return dst[c*t.dstStride+r*t.size:], src[r*t.srcStride+c*t.size:]
}

func (t transposition) run(dst, src []byte, rows, cols int, stream bool) {
	for r := 0; r < rows; r += 64 {
		for c := 0; c < cols; c += 1024 {
			to, from := t.at(dst, src, r, c)
			t.block(to, from, min(64, rows-r), min(1024, cols-c), 0, false)
		}
	}
}

// inPlace swaps blocks across the diagonal, through a buffer.
func (t transposition) inPlace(data []byte, n int) {
	var buffer [4096]byte
	side := max(mem.CacheLine/t.size, 16)
	save := transposition{t.size, side * t.size, t.srcStride}
	for r := 0; r < n; r += side {
		for c := r; c < n; c += side {
			rows, cols := min(side, n-r), min(side, n-c)
			below, above := t.at(data, data, r, c)
			save.block(buffer[:], above, rows, cols, 0, false)
			if c != r {
				t.block(above, below, cols, rows, 0, false)
			}
			copyRows(below, buffer[:], cols, rows*t.size, t.dstStride, save.dstStride, false)
		}
	}
}
