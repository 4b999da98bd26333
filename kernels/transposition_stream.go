package kernels

import "github.com/avokern/avokern/internal/mem"

// streamAligned streams the whole lines of dst, which begin in the same column of each row.
func (t transposition) streamAligned(dst, src []byte, rows, cols int) {
	head := mem.ToNextLine(dst) / t.size
	end := head + (rows-head)&-t.line()
	// A block is long enough to pay for its fence.
	const least = 64 << 10
	width := min(cols, max(16*t.line(), least/t.size/rows&-t.line()))
	height := max(4*t.line(), least/t.size/width&-t.line())
	// The kernel prefetches 16 lines of each row, or all of dense and shorter ones.
	prefetch := width == 16*t.line() || width < 16*t.line() && t.srcStride == cols*t.size
	for c, w := 0, 0; c < cols; c += w {
		w = cut(c, cols, width)
		for r := head; r < end; r += height {
			ahead := 0
			if prefetch && r+height < end {
				ahead = height * t.srcStride
			} else if prefetch {
				ahead = w*t.size - (r-head)*t.srcStride
			}
			to, from := t.at(dst, src, r, c)
			t.stream(to, from, nil, min(height, end-r), w, ahead)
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
			h := min(height, end-r) + t.line()
			t.stream(to, from, buffer[:h*mem.CacheLine], h, w, 0)
		}
	}
	t.edges(dst, src, t.line(), end, rows, cols)
}

// stream is block past the caches.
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
	default:
		transposeWide(dst, src, rows, cols, t.dstStride, t.srcStride, t.size, true)
	}
}
