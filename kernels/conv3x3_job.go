package kernels

import (
	"cmp"
	"sync"

	"github.com/avokern/avokern/internal/matmul"
	"github.com/avokern/avokern/internal/mem"
	"github.com/avokern/avokern/internal/parallel"
	"github.com/avokern/avokern/internal/winograd"
)

type convOp int

const (
	convForward convOp = iota
	convBackward
	convAddBackward
	convWeights
)

// A convJob is one call of a Conv3x3. Threads share pieces of the tiles, and a
// piece goes through the planes a batch of tiles at a time, in cache.
type convJob struct {
	convArgs
	loop    parallel.Loop
	workers []*convWorker
	shared  scratch // the weights' planes, or each piece's weight gradient
	turned  scratch
}

type convArgs struct {
	*conv3x3Shape
	op            convOp
	size          int
	dst, a, b     []byte
	from, to      int // channels
	batch, pieces int
	weightPlanes  planes
	parts         int // of the input's channels, in the weights' gradient
}

type convWorker struct{ in, out, sums, turned, outside scratch }

var convJobs = sync.Pool{New: func() any { return new(convJob) }}

// A planes is a matrix of float32 in each of the 36.
type planes struct {
	data                   []byte
	planeStride, rowStride int
}

// newPlanes puts an odd number of cache lines in each, since a transform visits them all.
func newPlanes(memory *scratch, rows, cols int) planes {
	stride := roundUp(4*rows*cols, mem.CacheLine) | mem.CacheLine
	return planes{memory.take(winograd.Planes * stride), stride, 4 * cols}
}

func (p planes) plane(i int) matmul.Rows {
	return matmul.Rows{Data: p.data[i*p.planeStride:], Stride: p.rowStride}
}

func (s *conv3x3Shape) run(op convOp, size int, dst, a, b argument) error {
	dst.use = written
	list := [...]argument{dst, a, b}
	for i := range list {
		list[i].elemBytes = cmp.Or(list[i].elemBytes, size)
	}
	if err := checkArguments(list[:]); err != nil {
		return err
	}
	tiles := s.N * s.tilesPerImage
	if tiles == 0 {
		clear(dst.data)
		return nil
	}
	j := convJobs.Get().(*convJob)
	j.convArgs = convArgs{conv3x3Shape: s, op: op, size: size, dst: dst.data, a: a.data, b: b.data, from: s.In, to: s.Out, parts: 1}
	if op == convBackward || op == convAddBackward {
		j.from, j.to = s.Out, s.In
	}
	work := float64(tiles) * float64(winograd.Planes*max(s.In, 16)*max(s.Out, 16))
	threads := int(max(1, min(float64(threadsOr(s.Threads)), work/workPerThread)))

	// Few tiles stay in cache, but many repay reading the weights.
	j.batch = 24
	if op == convWeights || s.In*s.Out > 96*96 {
		j.batch = 48
	}
	if op == convWeights {
		// These pieces are summed apart, so the shape alone decides them.
		j.pieces = floorPowerOfTwo(min(tiles/64, 16, (1<<20)/(s.In*s.Out)))
		j.parts = min(ceilDiv(threads, j.pieces), ceilDiv(s.In, 16))
		j.shared.take((j.pieces - 1) * len(dst.data))
	} else {
		j.pieces = min(roundUp(ceilDiv(tiles, j.batch), threads), ceilDiv(tiles, fewRows))
		j.transformWeights(threads)
	}
	for threads = min(threads, j.pieces*j.parts); len(j.workers) < threads; {
		j.workers = append(j.workers, new(convWorker))
	}
	j.loop.Run(j, j.pieces*j.parts, threads, parallel.Forward)
	for piece := 1; op == convWeights && piece < j.pieces; piece++ {
		total := mem.Cast[float32](dst.data)
		Add(total, total, mem.Cast[float32](j.shared[(piece-1)*len(dst.data):])[:len(total)])
	}
	j.convArgs = convArgs{}
	convJobs.Put(j)
	return nil
}

var plainTaps, mirroredTaps = []int32{0, 1, 2, 3, 4, 5, 6, 7, 8}, []int32{8, 7, 6, 5, 4, 3, 2, 1, 0}

// transformWeights mirrors and transposes them for the input's gradient.
func (j *convJob) transformWeights(threads int) {
	if j.op != convForward {
		turned := j.turned.take(len(j.b))
		transposePlanes(turned, j.b, j.In, j.Out, 4)
		j.b = turned
	}
	j.weightPlanes = newPlanes(&j.shared, j.from, j.to)
	j.loop.Run((*weightTransform)(j), ceilDiv(j.In*j.Out, pairsInRun), threads, parallel.Forward)
}

// A weightTransform is a job's first task.
type weightTransform convJob

func (t *weightTransform) Run(_, run int) {
	j, index := (*convJob)(t), plainTaps
	if j.op != convForward {
		index = mirroredTaps
	}
	tiles := j.weightRun(run*pairsInRun, j.In*j.Out, j.b, index, j.weightPlanes)
	winogradWeightsToPlanesF32(&tiles)
}

// The weights are one square whose channels are all In·Out pairs, which go in runs.
const pairsInRun = 2048

func (j *convJob) weightRun(at, pairs int, weights []byte, index []int32, p planes) winograd.Tiles {
	return winograd.Tiles{
		Count: 1, Channels: min(pairsInRun, pairs-at), Pixels: weights[4*at:], PixelStride: 4 * j.In * j.Out, Index: index,
		Planes: p.data[4*at:], PlaneStride: p.planeStride, Ahead: 16 * mem.CacheLine,
	}
}

// Run takes one piece of the tiles, with a part of their channels, through the operation.
func (j *convJob) Run(worker, piece int) {
	w := j.workers[worker]
	channel, from := share(piece%j.parts, j.parts, j.from, 16)
	piece /= j.parts
	first, count := share(piece, j.pieces, j.N*j.tilesPerImage, 1)
	for done, n := 0, 0; done < count; done += n {
		n = evenPart(count-done, j.batch+j.batch/2)
		in, out := newPlanes(&w.in, n, from), newPlanes(&w.out, n, j.to)
		j.moveTiles(w, readPatches, j.a[channel*j.size:], in, first+done, n)
		if j.op != convWeights {
			for i := range winograd.Planes {
				multiplyInCache(out.plane(i), in.plane(i), j.weightPlanes.plane(i), n, j.to, j.from, false)
			}
			j.moveTiles(w, writeTiles, j.dst, out, first+done, n)
			continue
		}
		j.moveTiles(w, readTiles, j.b, out, first+done, n)
		sums, turned := newPlanes(&w.sums, from, j.to), matmul.Rows{Data: w.turned.take(4 * n * from), Stride: 4 * n}
		for i := range winograd.Planes {
			transposition{4, turned.Stride, in.rowStride}.run(turned.Data, in.plane(i).Data, n, from, false)
			multiplyInCache(sums.plane(i), turned, out.plane(i), from, j.to, n, done > 0)
		}
	}
	if j.op == convWeights {
		gradient := j.dst
		if piece > 0 {
			gradient = j.shared[(piece-1)*len(j.dst):]
		}
		for at := 0; at < from*j.to; at += pairsInRun {
			tiles := j.weightRun(at, from*j.to, gradient[4*channel*j.to:], plainTaps, newPlanes(&w.sums, from, j.to))
			winogradWeightsFromPlanesF32(&tiles)
		}
	}
}

type tileMove int

const (
	readPatches tileMove = iota
	readTiles
	writeTiles
)

// moveTiles transforms count tiles of a tensor, an image at a time.
func (j *convJob) moveTiles(w *convWorker, move tileMove, tensor []byte, p planes, first, count int) {
	channels := p.rowStride / 4
	t := winograd.Tiles{Channels: channels, PixelStride: j.to * j.size, Outside: zeros[:4*channels], PlaneStride: p.planeStride, RowStride: p.rowStride}
	index, entries := j.tiles, winograd.TileSide*winograd.TileSide
	switch {
	case move == readPatches:
		index, entries, t.PixelStride = j.patches, winograd.PatchSide*winograd.PatchSide, j.from*j.size
	case move == writeTiles:
		t.Outside = w.outside.take(4 * channels)
	}
	// The next image if they are small, and else the next row of tiles.
	if t.Ahead = j.H * j.W * t.PixelStride; t.Ahead > 2*inFirstCache {
		t.Ahead = winograd.TileSide * j.W * t.PixelStride
	}
	if j.op == convAddBackward {
		t.Add = 1
	}
	for done := 0; done < count; done += t.Count {
		image, tile := (first+done)/j.tilesPerImage, (first+done)%j.tilesPerImage
		t.Count = min(count-done, j.tilesPerImage-tile, max(1, maxCall/winograd.Planes/channels))
		t.Pixels, t.Index, t.Planes = tensor[image*j.H*j.W*t.PixelStride:], index[tile*entries:], p.data[done*p.rowStride:]
		switch isF32 := j.size == 4; {
		case move == readPatches && isF32:
			winogradInputToPlanesF32(&t)
		case move == readPatches:
			winogradInputToPlanesBF16(&t)
		case move == readTiles && isF32:
			winogradOutputToPlanesF32(&t)
		case move == readTiles:
			winogradOutputToPlanesBF16(&t)
		case isF32:
			winogradOutputFromPlanesF32(&t)
		default:
			winogradOutputFromPlanesBF16(&t)
		}
	}
}

// multiplyInCache sets c to a·b, or adds that to it, with b read where it lies.
func multiplyInCache(c, a, b matmul.Rows, m, n, k int, add bool) {
	var w matmul.Block
	w.Cols, w.Segments, w.BStride, w.PanelStride = n, 1, b.Stride, 4*panelWidth()
	w.A.Stride, w.C.Stride = a.Stride, c.Stride
	for step := 0; step < k; step += w.Depth {
		w.Depth, w.B, w.Steps = evenPart(k-step, blockDepth), b.Row(step), resumes(add || step > 0)
		for row := 0; row < m; row += w.Rows {
			w.Rows = cut(row, m, max(fewRows, 64*workPerThread/n/w.Depth))
			w.A.Data, w.C.Data = a.Row(row)[4*step:], c.Row(row)
			multiplyUnpacked(&w)
		}
	}
}
