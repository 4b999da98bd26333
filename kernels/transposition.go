package kernels

import (
	"sync"

	"github.com/avokern/avokern/internal/mem"
)

// A transposition cuts up the transposing of a matrix. Its fields are in bytes.
type transposition struct{ size, dstStride, srcStride int }

// The bytes of a matrix that stays in a cache along with its transpose.
const inFirstCache, inSecondCache = 16 << 10, 1 << 20

// A stage holds a strip of dst's rows on their way out.
type stage [mem.CacheLine * (stagedLines + 1) * mem.CacheLine]byte

const stagedLines = 8 // of each row

var stages = sync.Pool{New: func() any { return new(stage) }}

// run picks the way that suits the shape and the strides.
func (t transposition) run(dst, src []byte, rows, cols int, stream bool) {
	switch isThin := min(rows, cols)*t.size < mem.CacheLine; {
	case rows*cols*t.size <= inFirstCache && !stream:
		t.block(dst, src, rows, cols)
	case isThin:
		t.direct(dst, src, rows, cols)
	case stream && t.dstStride%mem.CacheLine == 0 && mem.Address(dst)%uintptr(min(t.size, mem.CacheLine)) == 0:
		t.streamAligned(dst, src, rows, cols)
	case stream && rows*t.size >= 4*mem.CacheLine && t.size < mem.CacheLine:
		t.streamStaged(dst, src, rows, cols)
	case t.dstStride%mem.CacheLine == 0 && rows >= 8*t.line():
		head := mem.ToNextLine(dst) / t.size
		t.edges(dst, src, head, head, rows, cols) // the second part is aligned
	default:
		t.direct(dst, src, rows, cols)
	}
}

// line returns the elements in a cache line.
func (t transposition) line() int { return max(1, mem.CacheLine/t.size) }

// crowdsCache reports whether a tile writes more lines to one set of the first
// cache than the set holds.
func (t transposition) crowdsCache(dst []byte) bool {
	const setsBytes, ways = 4096, 8
	if (mem.Address(dst)|uintptr(t.dstStride))%mem.CacheLine == 0 || t.dstStride < setsBytes/8 {
		return false
	}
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
	height, width := max(4*t.line(), 32), max(2*t.line(), 16)
	switch isLarge := rows*cols*t.size > inSecondCache; {
	case t.size >= mem.CacheLine: // each line is used up at once
		width = min(cols, maxCall/t.size/min(rows, 16))
		height = maxCall / t.size / width
	case cols*t.size <= 32 && t.srcStride == cols*t.size: // one pass, which needs no cache
		height = maxCall / 32
	case rows*t.size <= 32 && t.dstStride == rows*t.size:
		width = maxCall / 32
	case cols < width:
		height = max(height, inFirstCache/t.size/cols&-height)
	case rows < height:
		width = max(width, inFirstCache/t.size/rows&-width)
	case t.crowdsCache(dst):
		height, width = 16*t.line(), t.line()/2
	case isLarge && t.dstStride%4096 == 0:
		height, width = 16*t.line(), min(8*t.line(), 256)
	case isLarge && t.dstStride%1024 != 0:
		width = panelRows
	}
	for first, panel := 0, 0; first < cols; first += panel {
		panel = cut(first, cols, max(width, panelRows))
		for r, h := 0, 0; r < rows; r += h {
			h = cut(r, rows, height)
			for c, w := first, 0; c < first+panel; c += w {
				w = cut(c, first+panel, width)
				to, from := t.at(dst, src, r, c)
				t.ragged(to, from, h, w)
			}
		}
	}
}

// ragged is block, with narrower tiles for a remainder that would waste most of a square one.
func (t transposition) ragged(dst, src []byte, rows, cols int) {
	line := t.line()
	split := func(n int) (whole, rest int) {
		if over := n & (line - 1); n > line && over > 0 && over <= line/2 {
			if rest = line / 2; over <= line/4 {
				rest = line / 4
			}
			return n - over, rest
		}
		return n, 0
	}
	height, bottom := split(rows)
	width, right := split(cols)
	t.block(dst, src, height, width)
	if right > 0 {
		to, from := t.at(dst, src, 0, cols-right)
		t.block(to, from, height, right)
	}
	if bottom > 0 {
		to, from := t.at(dst, src, rows-bottom, 0)
		t.block(to, from, bottom, cols)
	}
}

// panelRows is the rows of dst in work at once. Each is another page, and the
// processor remembers only so many.
const panelRows = 1024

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
	// The last block is under one and a half sides long.
	save := transposition{t.size, side * 3 / 2 * t.size, t.srcStride}
	for r, h := 0, 0; r < n; r += h {
		h = cut(r, n, side)
		for c, w := r, 0; c < n; c += w {
			w = cut(c, n, side)
			below, above := t.at(data, data, r, c)
			save.block(buffer[:w*save.dstStride], above, h, w)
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
		transposeWide(dst, src, rows, cols, t.dstStride, t.srcStride, t.size, false)
	}
}
