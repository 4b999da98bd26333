package kernels

import "github.com/avokern/avokern/internal/bntile"

type bnTile = bntile.Tile

// A bnPass is the kernels of one pass, by shape and then float32 or bf16.
type bnPass [4][2]func(*bnTile)

var (
	bnForwardStatsPass = bnPass{
		bntile.Planar:   {bnForwardStatsPlanarF32, bnForwardStatsPlanarBF16},
		bntile.Periodic: {bnForwardStatsPeriodicF32, bnForwardStatsPeriodicBF16},
		bntile.Wide:     {bnForwardStatsWideF32, bnForwardStatsWideBF16},
	}
	bnForwardApplyPass = bnPass{
		bntile.Planar:   {bnForwardApplyPlanarF32, bnForwardApplyPlanarBF16},
		bntile.Periodic: {bnForwardApplyPeriodicF32, bnForwardApplyPeriodicBF16},
		bntile.Wide:     {bnForwardApplyWideF32, bnForwardApplyWideBF16},
		bntile.Sampled:  {bnForwardApplySampledF32, bnForwardApplySampledBF16},
	}
	bnBackwardStatsPass = bnPass{
		bntile.Planar:   {bnBackwardStatsPlanarF32, bnBackwardStatsPlanarBF16},
		bntile.Periodic: {bnBackwardStatsPeriodicF32, bnBackwardStatsPeriodicBF16},
		bntile.Wide:     {bnBackwardStatsWideF32, bnBackwardStatsWideBF16},
		bntile.Sampled:  {bnBackwardStatsSampledF32, bnBackwardStatsSampledBF16},
	}
	bnBackwardApplyPass = bnPass{
		bntile.Planar:   {bnBackwardApplyPlanarF32, bnBackwardApplyPlanarBF16},
		bntile.Periodic: {bnBackwardApplyPeriodicF32, bnBackwardApplyPeriodicBF16},
		bntile.Wide:     {bnBackwardApplyWideF32, bnBackwardApplyWideBF16},
		bntile.Sampled:  {bnBackwardApplySampledF32, bnBackwardApplySampledBF16},
	}
)

// A bnTiler covers cells of a grid with kernel calls, for a group of channels.
type bnTiler struct {
	bnTile
	*bnChannels
	plan   *bnPlan
	grid   *bnGrid
	kernel func(*bnTile)
	cached bool // the group is in cache already, so fetch the next one
}

// bnChannels is a group of channels: whole blocks, or a part of a wide one.
type bnChannels struct {
	first, count       int // channels
	firstBlock, blocks int
	perBlock           int // channels
	offset, width      int // the elements of each pixel that belong to the group
	columns            int // for each block
}

func (p *bnPlan) group(i int) bnChannels {
	c := bnChannels{first: i * p.groupChannels}
	c.count = min(p.groupChannels, p.C-c.first)
	c.firstBlock, c.offset = c.first*p.repeat/p.block, c.first*p.repeat%p.block
	c.perBlock = min(c.count, p.block)
	c.blocks, c.width = c.count/c.perBlock, c.perBlock*p.repeat
	c.columns = p.columns(c.width)
	return c
}

func (t *bnTiler) use(pass *bnPass) {
	switch p := t.plan; {
	case p.block == 1 && p.contiguous(t.grid):
		t.Shape = bntile.Planar
	case p.block == 1:
		t.Shape, t.InStride = bntile.Sampled, t.grid.in.pixel
	case p.periodic() && p.contiguous(t.grid):
		t.Shape = bntile.Periodic
	default:
		t.Shape = bntile.Wide
	}
	t.kernel = pass[t.Shape][4/t.plan.elemBytes-1]
}

func (t *bnTiler) cell(i int) {
	start, size := t.grid.cellAt(i)
	if t.Shape != bntile.Wide {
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

// alongRows covers a cell with tiles whose groups are blocks, and whose runs are
// rows of pixels.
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
	for range calls {
		t.call(0, start)
		start.images++
	}
}

// acrossPixels covers n pixels of a row with tiles whose runs are pixels, or
// folds of them.
func (t *bnTiler) acrossPixels(block int, start bnExtent, n int) {
	g, fold := t.grid, 1
	if t.plan.contiguous(g) {
		fold = t.plan.fold
	}
	t.Column = block * t.columns
	t.In.Row, t.Out.Row, t.Bits.Row = fold*g.in.pixel, fold*g.out.pixel, fold*g.bits.pixel/8
	if t.Rows, t.Run = n/fold, fold*t.width; t.Rows > 0 {
		t.call(block, start)
	}
	start.pixels += t.Rows * fold
	if t.Rows, t.Run = 1, n%fold*t.width; t.Run > 0 {
		t.call(block, start)
	}
}

// call runs the kernel from a pixel of one of the group's blocks.
func (t *bnTiler) call(block int, pixel bnExtent) {
	g := t.grid
	block += t.firstBlock
	t.In.Start = g.in.at(block, pixel) + t.offset
	t.Out.Start = g.out.at(block, pixel) + t.offset
	t.Bits.Start = (g.bits.at(block, pixel) + t.offset) / 8
	t.lookAhead()
	t.kernel(&t.bnTile)
}

// lookAhead aims the kernel's prefetches. The processor follows a long run by
// itself, but not the jump to the next one.
func (t *bnTiler) lookAhead() {
	const distance, shortRun = 4 << 10, 16 << 10 // bytes
	size := t.plan.elemBytes
	switch {
	case t.cached && t.Shape == bntile.Wide:
		t.In.Ahead, t.Out.Ahead, t.Bits.Ahead = t.width, t.width, t.width/8
	case t.cached:
		t.In.Ahead, t.Out.Ahead, t.Bits.Ahead = t.Groups*t.In.Group, t.Groups*t.Out.Group, t.Groups*t.Bits.Group
	case t.Run*size <= shortRun && t.In.Row*size > distance:
		t.In.Ahead, t.Out.Ahead, t.Bits.Ahead = t.In.Row, t.Out.Row, t.Bits.Row
	case size == 4 && t.Shape != bntile.Wide:
		// These loops are so light that prefetches only compete with their loads.
		t.In.Ahead, t.Out.Ahead, t.Bits.Ahead = 0, 0, distance/8
	default:
		t.In.Ahead, t.Out.Ahead, t.Bits.Ahead = distance/size, distance/size, distance/8
	}
}
