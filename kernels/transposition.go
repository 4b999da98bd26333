package kernels

import (
	"sync"

	"github.com/avokern/avokern/internal/mem"
)

// A transposition cuts up the transposing of a matrix. Its fields are in bytes.
type transposition struct{ size, dstStride, srcStride int }

// inFirstCache is the bytes of a matrix that is not worth cutting up.
const inFirstCache = 16 << 10

// A stage holds a strip of dst's rows on their way out.
type stage [mem.CacheLine * (stagedLines + 1) * mem.CacheLine]byte

const stagedLines = 8 // of each row

var stages = sync.Pool{New: func() any { return new(stage) }}

// run picks the way that suits the shape and the strides.
func (t transposition) run(dst, src []byte, rows, cols int, stream bool) {
	switch isThin := min(rows, cols)*t.size < mem.CacheLine; {
	case rows*cols*t.size <= inFirstCache && !stream:
		t.block(dst, src, rows, cols)
	case isThin || t.size >= mem.CacheLine:
		t.direct(dst, src, rows, cols)
	case stream && t.dstStride%mem.CacheLine == 0 && int(mem.Address(dst))%t.size == 0:
		t.streamAligned(dst, src, rows, cols)
	case stream && rows*t.size >= 4*mem.CacheLine:
		t.streamStaged(dst, src, rows, cols)
	case t.crowdsCache():
		t.staged(dst, src, rows, cols)
	default:
		t.direct(dst, src, rows, cols)
	}
}

// line returns the elements in a cache line.
func (t transposition) line() int { return max(1, mem.CacheLine/t.size) }

// crowdsCache reports whether a tile writes more lines to one set of the first
// cache than the set holds.
func (t transposition) crowdsCache() bool {
	const setsBytes, ways = 4096, 8
	for every := 1; every*ways < t.line(); every *= 2 {
		if drift := (t.dstStride*every+setsBytes/2)%setsBytes - setsBytes/2; max(drift, -drift)*ways < 2*mem.CacheLine {
			return true
		}
	}
	return false
}

// at returns both matrices from src's element (r, c) on.
func (t transposition) at(dst, src []byte, r, c int) (to, from []byte) {
	return dst[c*t.dstStride+r*t.size:], src[r*t.srcStride+c*t.size:]
}

// cut returns the length of the piece of n that begins at i. The last piece takes
// a short remainder with it, so that whole tiles fit in each.
func cut(i, n, step int) int {
	if n-i < step+step/2 {
		return n - i
	}
	return step
}

// direct goes through blocks that the caches hold until each line is used up.
func (t transposition) direct(dst, src []byte, rows, cols int) {
	height, width := 4*t.line(), max(1024/t.size, 16)
	switch {
	case cols < width:
		height = max(height, inFirstCache/t.size/max(cols, 1)&-height)
	case rows < height:
		width = max(width, inFirstCache/t.size/max(rows, 1)&-width)
	}
	for first, panel := 0, 0; first < cols; first += panel {
		panel = cut(first, cols, max(width, panelRows))
		for r, h := 0, 0; r < rows; r += h {
			h = cut(r, rows, height)
			for c, w := first, 0; c < first+panel; c += w {
				w = cut(c, first+panel, width)
				to, from := t.at(dst, src, r, c)
				t.block(to, from, h, w)
			}
		}
	}
}

// panelRows is the rows of dst in work at once. Each is another page, and the
// processor remembers only so many.
const panelRows = 1024

// staged writes a few rows of dst at a time, each in one go.
func (t transposition) staged(dst, src []byte, rows, cols int) {
	buffer := stages.Get().(*stage)
	defer stages.Put(buffer)
	s := transposition{t.size, len(buffer) / t.line() &^ (mem.CacheLine - 1), t.srcStride}
	height := min(16*t.line(), s.dstStride/t.size*2/3&-t.line())
	s.dstStride = (height * 3 / 2 * t.size) | mem.CacheLine
	for r, h := 0, 0; r < rows; r += h {
		h = cut(r, rows, height)
		for c := 0; c < cols; c += t.line() {
			to, from := t.at(dst, src, r, min(c, cols-t.line()))
			s.block(buffer[:], from, h, t.line())
			copyRows(to, buffer[:], t.line(), h*t.size, t.dstStride, s.dstStride, false)
		}
	}
}

// streamAligned streams the whole lines of dst, which begin in the same column of each row.
func (t transposition) streamAligned(dst, src []byte, rows, cols int) {
	head := mem.ToNextLine(dst) / t.size
	end := head + (rows-head)&-t.line()
	height, width := 4*t.line(), 16*t.line()
	for c, w := 0, 0; c < cols; c += w {
		w = cut(c, cols, width)
		for r := head; r < end; r += height {
			to, from := t.at(dst, src, r, c)
			t.stream(to, from, nil, min(height, end-r), w, height*t.srcStride)
		}
	}
	t.edges(dst, src, head, end, rows, cols)
}

// streamStaged is streamAligned for rows whose lines begin anywhere.
func (t transposition) streamStaged(dst, src []byte, rows, cols int) {
	buffer := stages.Get().(*stage)
	defer stages.Put(buffer)
	end := rows&-t.line() - t.line()
	height, width := stagedLines*t.line(), panelRows/t.size*min(t.size, 4)/2
	for c, w := 0, 0; c < cols; c += w {
		w = cut(c, cols, width)
		for r := 0; r < end; r += height {
			to, from := t.at(dst, src, r, c)
			t.stream(to, from, buffer[:], min(height, end-r)+t.line(), w, 0)
		}
	}
	t.edges(dst, src, t.line(), end, rows, cols)
}

// edges transposes src's rows before head and from end on.
func (t transposition) edges(dst, src []byte, head, end, rows, cols int) {
	if head > 0 {
		t.direct(dst, src, head, cols)
	}
	if end < rows {
		to, from := t.at(dst, src, end, 0)
		t.direct(to, from, rows-end, cols)
	}
}

// inPlace swaps blocks across the diagonal, through a buffer.
func (t transposition) inPlace(data []byte, n int) {
	buffer := stages.Get().(*stage)
	defer stages.Put(buffer)
	side := 64
	if t.size == 8 {
		side = 32
	}
	save := transposition{t.size, side * 3 / 2 * t.size, t.srcStride}
	for r, h := 0, 0; r < n; r += h {
		h = cut(r, n, side)
		for c, w := r, 0; c < n; c += w {
			w = cut(c, n, side)
			below, above := t.at(data, data, r, c)
			save.block(buffer[:], above, h, w)
			if c != r {
				t.block(above, below, w, h)
			}
			copyRows(below, buffer[:], w, h*t.size, t.dstStride, save.dstStride, false)
		}
	}
}

// block transposes rows×cols elements with one call.
func (t transposition) block(dst, src []byte, rows, cols int) {
	switch t.size {
	case 1:
		transpose1(dst, src, rows, cols, t.dstStride, t.srcStride)
	case 2:
		transpose2(dst, src, rows, cols, t.dstStride, t.srcStride)
	case 4:
		transpose4(dst, src, rows, cols, t.dstStride, t.srcStride)
	case 8:
		transpose8(dst, src, rows, cols, t.dstStride, t.srcStride)
	case 16:
		transpose16(dst, src, rows, cols, t.dstStride, t.srcStride)
	case 32:
		transpose32(dst, src, rows, cols, t.dstStride, t.srcStride)
	default:
		for c := range cols {
			copyRows(dst[c*t.dstStride:], src[c*t.size:], rows, t.size, t.size, t.srcStride, false)
		}
	}
}

func (t transposition) stream(dst, src, stage []byte, rows, cols, ahead int) {
	switch t.size {
	case 1:
		streamTranspose1(dst, src, stage, rows, cols, t.dstStride, t.srcStride, ahead)
	case 2:
		streamTranspose2(dst, src, stage, rows, cols, t.dstStride, t.srcStride, ahead)
	case 4:
		streamTranspose4(dst, src, stage, rows, cols, t.dstStride, t.srcStride, ahead)
	case 8:
		streamTranspose8(dst, src, stage, rows, cols, t.dstStride, t.srcStride, ahead)
	case 16:
		streamTranspose16(dst, src, stage, rows, cols, t.dstStride, t.srcStride, ahead)
	case 32:
		streamTranspose32(dst, src, stage, rows, cols, t.dstStride, t.srcStride, ahead)
	}
}
