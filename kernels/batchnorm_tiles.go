package kernels

import "github.com/avokern/avokern/internal/bntile"

type bnTile = bntile.Tile

// A bnPass is the kernels of one pass, by shape and then float32 or bf16.
type bnPass [3][2]func(*bnTile)

var (
	bnForwardStatsPass = bnPass{
		bntile.Planar:      {bnForwardStatsPlanarF32, bnForwardStatsPlanarBF16},
		bntile.Interleaved: {bnForwardStatsInterleavedF32, bnForwardStatsInterleavedBF16},
	}
	bnForwardApplyPass = bnPass{
		bntile.Planar:      {bnForwardApplyPlanarF32, bnForwardApplyPlanarBF16},
		bntile.Interleaved: {bnForwardApplyInterleavedF32, bnForwardApplyInterleavedBF16},
		bntile.Sampled:     {bnForwardApplySampledF32, bnForwardApplySampledBF16},
	}
	bnBackwardStatsPass = bnPass{
		bntile.Planar:      {bnBackwardStatsPlanarF32, bnBackwardStatsPlanarBF16},
		bntile.Interleaved: {bnBackwardStatsInterleavedF32, bnBackwardStatsInterleavedBF16},
		bntile.Sampled:     {bnBackwardStatsSampledF32, bnBackwardStatsSampledBF16},
	}
	bnBackwardApplyPass = bnPass{
		bntile.Planar:      {bnBackwardApplyPlanarF32, bnBackwardApplyPlanarBF16},
		bntile.Interleaved: {bnBackwardApplyInterleavedF32, bnBackwardApplyInterleavedBF16},
		bntile.Sampled:     {bnBackwardApplySampledF32, bnBackwardApplySampledBF16},
	}
)

// A bnTiler covers cells of a grid with kernel calls, for a group of channels.
type bnTiler struct {
	bnTile
	*bnChannels
	plan   *bnPlan
	grid   *bnGrid
	kernel func(*bnTile)
}

// bnChannels is a group of channels: whole blocks, or a part of a wide one.
type bnChannels struct {
	first, count       int // channels
	firstBlock, blocks int
	offset, width      int // the channels of each block that belong to the group
	columns            int // for each block
}

func (p *bnPlan) group(i int) bnChannels {
	c := bnChannels{first: i * p.groupChannels}
	c.count = min(p.groupChannels, p.C-c.first)
	c.firstBlock, c.offset = c.first/p.block, c.first%p.block
	c.width = min(c.count, p.block)
	c.blocks, c.columns = c.count/c.width, p.columns(c.width)
	return c
}

func (t *bnTiler) use(pass *bnPass) {
	switch {
	case t.plan.block > 1:
		t.Shape = bntile.Interleaved
	case t.plan.contiguous(t.grid):
		t.Shape = bntile.Planar
	default:
		t.Shape, t.InStride = bntile.Sampled, t.grid.in.pixel
	}
	t.kernel = pass[t.Shape][4/t.plan.elemBytes-1]
}

func (t *bnTiler) cell(i int) {
	start, size := t.grid.cellAt(i)
	if p := t.plan; p.block == 1 || p.contiguous(t.grid) && p.fold*p.block == p.strip {
		t.alongRows(start, size)
		return
	}
	for block := range t.blocks {
		for image := range size.images {
			for row := range size.rows {
				t.acrossPixels(block, bnExtent{start.images + image, start.rows + row, start.pixels}, size.pixels)
			}
		}
	}
}

// alongRows covers a cell where one strip of coefficients suits a whole row of
// pixels. A tile's groups are blocks, and its runs are rows of pixels.
func (t *bnTiler) alongRows(start, size bnExtent) {
	g := t.grid
	t.Column, t.Groups, t.Run = 0, t.blocks, size.pixels*t.width
	t.In.Group, t.Out.Group, t.Bits.Group = g.in.block, g.out.block, g.bits.block/8
	calls := 1
	if g.size.rows == 1 {
		t.Rows, t.In.Row, t.Out.Row, t.Bits.Row = size.images, g.in.image, g.out.image, g.bits.image/8
	} else {
		t.Rows, t.In.Row, t.Out.Row, t.Bits.Row = size.rows, g.in.row, g.out.row, g.bits.row/8
		calls = size.images
	}
	t.aheadAlong()
	for range calls {
		t.call(0, start, 0)
		start.images++
	}
}

// acrossPixels covers n pixels of a row. A tile's groups are strips of columns,
// and its rows are pixels, or folds of them.
func (t *bnTiler) acrossPixels(block int, start bnExtent, n int) {
	g, fold := t.grid, 1
	if t.plan.contiguous(g) {
		fold = t.plan.fold
	}
	t.In.Group, t.Out.Group, t.Bits.Group = t.Strip, t.Strip, t.Strip/8
	t.In.Row, t.Out.Row, t.Bits.Row = fold*g.in.pixel, fold*g.out.pixel, fold*g.bits.pixel/8
	most := t.rowsAcross(fold * t.width)
	for n > 0 {
		pixels := min(fold, n)
		t.Rows = min(n/pixels, most)
		width := pixels * t.width
		if t.Groups, t.Run = width/t.Strip, t.Strip; t.Groups > 0 {
			t.Column = block * t.columns
			t.call(block, start, 0)
		}
		if t.Groups, t.Run = 1, width%t.Strip; t.Run > 0 {
			t.Column = block*t.columns + width - t.Run
			t.call(block, start, width-t.Run)
		}
		start.pixels += t.Rows * pixels
		n -= t.Rows * pixels
	}
}

// call runs the kernel from skip elements into a pixel of the group's block.
func (t *bnTiler) call(block int, pixel bnExtent, skip int) {
	g := t.grid
	block, skip = t.firstBlock+block, t.offset+skip
	t.In.Start = g.in.at(block, pixel) + skip
	t.Out.Start = g.out.at(block, pixel) + skip
	t.Bits.Start = (g.bits.at(block, pixel) + skip) / 8
	t.kernel(&t.bnTile)
}
