package kernels

import (
	"sync"

	"github.com/avokern/avokern/internal/isa"
	"github.com/avokern/avokern/internal/matmul"
	"github.com/avokern/avokern/internal/mem"
	"github.com/avokern/avokern/internal/parallel"
)

// A product is one call in progress, of any type. Products are pooled, with their
// scratch memory.
//
// The result is cut into rectangles, which threads share. Each goes through the
// depth in blocks. The method and the depth of a block depend on the shapes and
// strides alone, so no result depends on the thread count.
type product struct {
	productArgs
	productPlan
	loop      parallel.Loop
	workers   []*productWorker
	layerSums scratch
}

type productArgs struct {
	a, b, c      operand
	m, n, k      int
	threads      int
	alpha, beta  float32
	bias, scales view
	scaled       bool // integer sums become float32
	act          Activation
}

type productPlan struct {
	method method
	// If swapped, the method computes the transpose: left is b, and right is a.
	swapped     bool
	left, right *operand

	inPlace      bool // the dense kernel reads the right operand where it lies
	prefetch     bool // it fetches the right operand's next block meanwhile
	byRows       bool // it takes single rows across whole strips
	tall         bool // it has the tall tile
	wordByWord   bool // the sparse kernel keeps its part of the right operand in the first cache
	height       int  // the most rows of a rectangle,
	width        int  // its most columns,
	depth        int  // and the most depth of a block
	down, across int  // the rectangles along each side
	layers       int  // the parts of the depth that are summed apart
}

type method int

const (
	byTiles method = iota
	byDots
	byTaps
	byNonzeros
	byIntegers
)

var products = sync.Pool{New: func() any { return new(product) }}

func newProduct() *product { return products.Get().(*product) }

// release returns p to the pool, which must not keep the caller's matrices alive.
func (p *product) release() {
	p.productArgs = productArgs{}
	products.Put(p)
}

func panelWidth() int { return matmul.PanelWidth(isa.Active.Lanes()) }

func stripWidth() int { return matmul.StripWidth(isa.Active.Lanes()) }
func tallWidth() int  { return matmul.TallWidth(isa.Active.Lanes()) }

// The blocks are sized for a first cache of 32 KiB and a second of 256 KiB, or of
// 512 KiB with AVX-512: the least that Intel and AMD have built.
const (
	blockDepth = 288  // six rows of it take under a quarter of the first cache, and it bounds rounding errors
	blockRows  = 1200 // so many repay packing a block of B, and their sums fit in about 1 MiB
	fewRows    = 12   // so few do not
)

// blockWidth makes a block of B fill about half of the second cache.
func blockWidth() int { return 16 * isa.Active.Lanes() }

// workPerThread is the least multiply-adds that repay handing them to a thread.
const workPerThread = 256 << 10

func (p *product) run(sparseA, sparseB bool) {
	if p.m == 0 || p.n == 0 {
		return
	}
	p.a.note(mem.NoteRead)
	p.b.note(mem.NoteRead)
	p.c.note(mem.NoteWrite)
	p.plan(sparseA, sparseB)

	// With few rows, the time goes into reading the other operand.
	work := float64(max(p.left.lanes, 8)) * float64(max(p.right.lanes, 8)) * float64(max(p.k, 8))
	if p.method == byIntegers {
		work /= 2
	}
	threads := 1
	if work >= 2*workPerThread {
		threads = int(min(float64(threadsOr(p.threads)), work/workPerThread))
	}
	p.cut(threads)
	threads = min(threads, p.pieces())
	for len(p.workers) < threads {
		p.workers = append(p.workers, &productWorker{product: p})
	}
	if p.layers > 1 {
		p.layerSums.take(p.layers * p.layerBytes())
	}
	p.loop.Run(p, p.pieces(), threads, parallel.Forward)
	if p.layers > 1 {
		p.workers[0].joinLayers()
	}
}

func (p *product) pieces() int { return p.down * p.across * p.layers }

// plan picks the method and its blocks.
func (p *product) plan(sparseA, sparseB bool) {
	p.productPlan = productPlan{left: &p.a, right: &p.b, height: blockRows, width: blockWidth(), depth: blockDepth, layers: 1}
	p.a.straighten()
	p.b.straighten()
	swap := func() { p.swapped, p.left, p.right = true, &p.b, &p.a }
	switch {
	case p.a.size == 1:
		p.planIntegers()
		return
	case sparseA && p.planSparse(&p.a, &p.b):
		return
	case sparseB && p.planSparse(&p.b, &p.a):
		swap()
		return
	case p.a.isMostlyAbsent() && p.b.allFinite():
		p.method = byTaps
		return
	case p.n <= fewColumns && p.m > p.n && p.a.isPlain() && p.k >= longDot:
		swap()
	case p.a.across && p.b.across && p.b.isPlain() && p.k >= blockDepth && (p.m > p.n || !p.a.isPlain()):
		swap() // a's rows are panels as they lie, and only b is transposed
	}

	if p.right.isPlain() && !p.right.across && p.left.lanes <= dotRows && p.k >= longDot {
		p.planDots()
	} else {
		p.planTiles()
	}
}

// cut makes enough rectangles to fit the blocks, and more until the threads can
// have as many each. Rectangles above each other each pack the same columns.
func (p *product) cut(threads int) {
	rows, cols := p.left.lanes, p.right.lanes
	p.down, p.across = ceilDiv(rows, p.height), ceilDiv(cols, p.width)
	for p.pieces()%threads != 0 && p.pieces() < 8*threads {
		canCutRows := p.down < rows/matmul.TileRows && p.method != byDots
		canCutCols := p.across < ceilDiv(cols, p.columnUnit())
		switch {
		case canCutRows && (!canCutCols || rows/p.down > 2*cols/p.across || cols/p.across < 4*p.columnUnit() && rows/p.down > 2*fewRows):
			p.down++
		case canCutCols:
			p.across++
		default:
			return
		}
	}
}

func (p *product) columnUnit() int {
	switch p.method {
	case byDots:
		return 16
	case byNonzeros:
		return stripWidth()
	}
	if p.byRows {
		return stripWidth()
	}
	return panelWidth()
}

// A rect is a part of the left operand's lanes times the right one's.
type rect struct{ row, rows, col, cols int }

// share returns part i of n, in whole units but for the last.
func share(i, parts, n, unit int) (first, count int) {
	if parts == 1 {
		return 0, n
	}
	units := ceilDiv(n, unit)
	first = parallel.ShareStart(i, parts, units) * unit
	return first, min(n, parallel.ShareStart(i+1, parts, units)*unit) - first
}

// Run computes one rectangle of one layer.
func (p *product) Run(worker, piece int) {
	var r rect
	w := p.workers[worker]
	w.layer, piece = piece/(p.down*p.across), piece%(p.down*p.across)
	r.row, r.rows = share(piece/p.across, p.down, p.left.lanes, matmul.TileRows)
	r.col, r.cols = share(piece%p.across, p.across, p.right.lanes, p.columnUnit())
	switch w.rect = r; p.method {
	case byTiles:
		w.multiplyTiles()
	case byDots:
		w.multiplyDots()
	case byTaps:
		w.multiplyTaps()
	case byNonzeros:
		w.multiplyNonzeros()
	case byIntegers:
		w.multiplyIntegers()
	}
	w.block = matmul.Block{}
}

// A productWorker is one thread's rectangle and scratch memory.
type productWorker struct {
	*product
	rect
	layer int
	block matmul.Block

	// Each operand passes through two buffers: one as its elements are, and one as
	// the kernel takes them.
	leftRaw, leftWide, rightRaw, rightWide scratch
	gathered                               scratch
	sums, turned                           scratch // unfinished, and their transpose
	unrounded                              scratch // the float32 form of a bf16 c
	terms                                  scratch // a method's masks, lists of rows, or corrections
	leftAhead, rightAhead                  []uintptr
}

// A scratch is reusable memory that begins on a cache line.
type scratch []byte

// take returns so many bytes. What they hold is arbitrary, and stays unless they are more than ever.
func (s *scratch) take(bytes int) []byte {
	if len(*s) < bytes {
		*s = alignedBytes(bytes + bytes/8)
	}
	return (*s)[:bytes]
}

func alignedBytes(n int) []byte {
	memory := make([]byte, n+mem.CacheLine)
	return memory[mem.ToNextLine(memory):][:n]
}
