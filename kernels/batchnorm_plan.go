package kernels

import (
	"github.com/avokern/avokern/internal/bntile"
	"github.com/avokern/avokern/internal/isa"
	"github.com/avokern/avokern/internal/mem"
	"github.com/avokern/avokern/internal/parallel"
)

// A bnPlan says where a batch norm's elements lie and how its work is cut.
//
// Every layout is [N][blocks][H][W][block]. The channels are cut into groups,
// and both passes run on one group while it is in cache. A group's pixels are
// cut into pieces, which threads share, and those into cells of one call's
// size. No cut depends on the thread count, so no result does.
type bnPlan struct {
	BatchNormConfig
	elemBytes                    int
	inputLen, outputLen, maskLen int
	count                        int  // values a channel
	sameShape                    bool // of the input and the output
	strided                      bool

	block, blocks int
	repeat        int    // columns of a block that belong to one channel
	all, sampled  bnGrid // the input's pixels, and those that reach the output

	strip         int // lanes that a kernel works on at once
	fold          int // pixels that make one row of columns
	groupChannels int
	groups        int
}

// bnSteps locates a pixel's first channel in a tensor.
type bnSteps struct{ origin, image, block, row, pixel int }

// A bnGrid is a set of pixels. Dimensions that follow one another in memory are
// merged, so that runs are as long as they can be.
type bnGrid struct {
	size          bnExtent
	in, out, bits bnSteps

	cell          bnExtent
	cells, pieces int
}

type bnExtent struct{ images, rows, pixels int }

// Tuning. The sizes suit first-level caches from 32 KiB and second-level ones
// from 512 KiB.
const (
	bnGroupBytes  = 64 << 10  // of one tensor, unless a single block is larger
	bnCachedBytes = 512 << 10 // of a group's inputs, for the next group to fit beside them
	bnMaxColumns  = 1024      // keeps a group's coefficients in the first level
	bnFoldColumns = 512       // a row this wide wastes few lanes in its last strip
	bnMinPiece    = 256       // rows of columns that repay clearing and adding a piece's sums
	bnMaxPieces   = 64
)

// Limits of hasSmallPlanes, and so a part of the mask's format.
const (
	bnSmallPlane        = 1024
	bnSmallPlaneBatch   = 8
	bnSmallPlaneColumns = 2048
)

// newBNPlan plans for operations that read the input twice, or only once.
func newBNPlan(c BatchNormConfig, elemBytes int, twice bool) bnPlan {
	p := bnPlan{BatchNormConfig: c, elemBytes: elemBytes, count: c.N * c.H * c.W}
	strideH, strideW := c.strides()
	outH, outW := c.outputSize()
	p.strided = strideH > 1 || strideW > 1
	p.sameShape = !p.strided && c.PadIn == c.PadOut

	p.block = c.Layout.block(c.C)
	if c.H == 1 && c.W == 1 && c.PadIn == (Padding{}) && p.sameShape {
		p.block = NHWC.block(c.C) // all layouts are then the same
	}
	p.repeat = 1
	if p.hasSmallPlanes() {
		// An image is then one pixel, whose channels each fill a plane of columns.
		p.repeat, p.block = c.H*c.W, c.C*c.H*c.W
		c.H, c.W, outH, outW = 1, 1, 1, 1
	}
	p.blocks = c.C * p.repeat / p.block
	in, out := p.steps(c.H, c.W, c.PadIn), p.steps(outH, outW, c.PadOut)
	p.inputLen, p.outputLen = c.N*in.image, c.N*out.image

	p.all = p.newGrid(bnExtent{c.N, c.H, c.W}, in, in)
	in.row *= strideH
	in.pixel *= strideW
	p.sampled = p.newGrid(bnExtent{c.N, outH, outW}, in, out)
	p.placeMask()

	p.strip = bntile.StripRegisters * isa.Active.Lanes()
	p.chooseFold()
	p.chooseGroups(twice)
	p.cut(&p.all)
	p.cut(&p.sampled)
	return p
}

// hasSmallPlanes reports whether an NCHW tensor is better read across many
// channels at once, as one channel's planes are short and far apart. The mask's
// format depends on the answer.
func (p *bnPlan) hasSmallPlanes() bool {
	plane := p.H * p.W
	if bytes := plane * p.elemBytes; bytes >= 2<<10 && bytes%mem.CacheLine == 0 {
		return false // fast as it is, and with whole bytes of mask either way
	}
	return p.Layout == NCHW && p.sameShape && p.PadIn == (Padding{}) && p.N >= bnSmallPlaneBatch &&
		plane > 1 && plane <= bnSmallPlane && plane*multipleFor(plane, 8) <= bnSmallPlaneColumns && p.C*plane >= bntile.MaxStrip
}

// multipleFor returns the least m for which a power of two divides m·n.
func multipleFor(n, powerOfTwo int) int { return powerOfTwo / min(n&-n, powerOfTwo) }

func (p *bnPlan) statsLen() int { return 1 + 2*p.C }

func (p *bnPlan) steps(h, w int, pad Padding) bnSteps {
	s := bnSteps{pixel: p.block}
	s.row = (w + 2*pad.W) * s.pixel
	s.block = (h + 2*pad.H) * s.row
	s.image = p.blocks * s.block
	s.origin = pad.H*s.row + pad.W*s.pixel
	return s
}

func (p *bnPlan) newGrid(size bnExtent, in, out bnSteps) bnGrid {
	follows := func(inStep, outStep int) bool {
		return inStep == size.pixels*in.pixel && outStep == size.pixels*out.pixel
	}
	if follows(in.row, out.row) {
		size.rows, size.pixels = 1, size.rows*size.pixels
	}
	if size.rows == 1 && follows(in.image, out.image) {
		size.images, size.pixels = 1, size.images*size.pixels
	}
	return bnGrid{size: size, in: in, out: out}
}

// placeMask fixes the order of the mask's bits, which is a stored format.
//
// If blocks are whole bytes, bit i belongs to Y[i]. Otherwise the bits follow
// Y's order without its padding, and each row of the grid begins on a byte. So
// does each pixel, where kernels take the pixels one by one.
func (p *bnPlan) placeMask() {
	g := &p.sampled
	if p.block%8 == 0 {
		g.bits, p.maskLen = g.out, p.outputLen/8
		return
	}
	g.bits.pixel = p.block
	if p.block >= bntile.MaxStrip || p.block > 1 && !p.contiguous(g) {
		g.bits.pixel = roundUp(p.block, 8)
	}
	g.bits.row = roundUp(g.size.pixels*g.bits.pixel, 8)
	g.bits.block = g.size.rows * g.bits.row
	g.bits.image = p.blocks * g.bits.block
	p.maskLen = g.size.images * g.bits.image / 8
}

// contiguous reports whether g's pixels have no gaps between them.
func (p *bnPlan) contiguous(g *bnGrid) bool { return g.in.pixel == p.block }

// chooseFold joins narrow pixels into rows that fill their strips, or nearly,
// and whose mask bits are whole bytes.
func (p *bnPlan) chooseFold() {
	p.fold = 1
	if p.block == 1 || p.repeat > 1 || p.block >= bntile.MaxStrip && p.block%8 != 0 {
		return
	}
	worthWidening := func(width int) bool {
		wastesLanes := width%p.strip != 0 && width < bnFoldColumns/2
		// Short rows keep waiting for the sums that the row before has stored.
		stalls := width != p.strip && 2*width <= bnFoldColumns && p.count >= bnMinPiece*p.fold
		return width%8 != 0 || wastesLanes || stalls
	}
	for worthWidening(p.fold * p.block) {
		p.fold *= 2
	}
}

// columns returns how many columns a block of this many channels has.
func (p *bnPlan) columns(channels int) int {
	if p.block == 1 {
		return 1
	}
	return roundUp(p.fold*channels, p.strip)
}

// periodic reports whether one strip of coefficients suits any row of pixels.
func (p *bnPlan) periodic() bool { return p.repeat == 1 && p.fold*p.block == p.strip }

// oneColumnEach reports whether a group's columns are simply its channels.
func (p *bnPlan) oneColumnEach() bool { return p.repeat == 1 && p.fold == 1 }

func (p *bnPlan) chooseGroups(twice bool) {
	columns := bnMaxColumns
	if p.count < 2*bnMinPiece {
		columns /= 2 // with one piece a group, only groups can occupy threads
	}
	switch {
	case p.repeat > 1:
		// A group begins on a byte of the mask and, if that is not too far, on a cache line.
		unit := multipleFor(p.repeat, mem.CacheLine/p.elemBytes)
		if unit*p.repeat > bnSmallPlaneColumns {
			unit = multipleFor(p.repeat, 8)
		}
		p.groupChannels = min(max(bnMaxColumns/(unit*p.repeat), 1)*unit, p.C)
	case p.fold == 1 && p.block > columns:
		p.groupChannels = roundUp(ceilDiv(p.block, ceilDiv(p.block, columns)), bntile.MaxStrip)
	case p.block > 1 && !p.periodic():
		p.groupChannels = p.block
	default:
		blocks := bnGroupBytes / max(1, p.count*p.block*p.elemBytes)
		if !twice { // nothing needs to stay in cache, and long stretches of an image read faster
			blocks = maxCall / 4 / max(1, p.H*p.W*p.block)
		}
		p.groupChannels = max(1, min(blocks, bnMaxColumns/p.columns(p.block), p.blocks)) * p.block
	}
	p.groups = ceilDiv(p.C, p.groupChannels)
}

// cut chooses the grid's cells and pieces.
func (p *bnPlan) cut(g *bnGrid) {
	pixels := g.size.images * g.size.rows * g.size.pixels
	if pixels == 0 {
		return
	}
	// A cell begins on a whole row of columns, and so on a byte of the mask.
	unit := p.fold
	if p.block == 1 {
		unit = bntile.MaxStrip
	} else if !p.periodic() {
		unit *= bntile.MaxChain // a call ends by emptying its lanes, so let them fill
	}
	width := p.groupChannels * p.repeat
	room := max(unit, min(max(pixels*width/(bnMaxPieces/4), maxCall/4), maxCall)/width)
	share := func(n, most int) int { return ceilDiv(n, ceilDiv(n, max(most, 1))) }
	g.cell.pixels = min(g.size.pixels, roundUp(share(g.size.pixels, room), unit))
	g.cell.rows = share(g.size.rows, room/g.size.pixels)
	g.cell.images = share(g.size.images, room/(g.size.pixels*g.size.rows))
	g.cells = ceilDiv(g.size.images, g.cell.images) * ceilDiv(g.size.rows, g.cell.rows) * ceilDiv(g.size.pixels, g.cell.pixels)
	g.pieces = max(1, min(g.cells, bnMaxPieces, pixels/p.fold/bnMinPiece))
}

// cellAt returns where cell i begins and how large it is.
func (g *bnGrid) cellAt(i int) (start, size bnExtent) {
	if g.cells == 1 {
		return start, g.size
	}
	next := func(whole, cell int) (start, size int) {
		n := ceilDiv(whole, cell)
		start, i = i%n*cell, i/n
		return start, min(cell, whole-start)
	}
	start.pixels, size.pixels = next(g.size.pixels, g.cell.pixels)
	start.rows, size.rows = next(g.size.rows, g.cell.rows)
	start.images, size.images = next(g.size.images, g.cell.images)
	return start, size
}

// firstCell returns the cell at which a piece begins.
func (g *bnGrid) firstCell(piece int) int { return parallel.ShareStart(piece, g.pieces, g.cells) }

// at returns the index of a pixel in a block.
func (s *bnSteps) at(block int, pixel bnExtent) int {
	return s.origin + block*s.block + pixel.images*s.image + pixel.rows*s.row + pixel.pixels*s.pixel
}
