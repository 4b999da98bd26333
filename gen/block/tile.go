package block

import (
	"cmp"
	"slices"

	"github.com/avokern/avokern/gen/vec"
)

// A Place is a position in memory: a row, and a number of bytes into it.
type Place struct{ Row, Offset int }

// A Tile is a rearrangement of Rows×Cols elements. It says where each is read
// and where it is written.
type Tile struct {
	Rows, Cols, ElemBytes int
	From, To              func(r, c int) Place
}

// Transposition returns the tile that reads rows and writes columns.
func Transposition(rows, cols, elemBytes int) Tile {
	return Tile{
		rows, cols, elemBytes,
		func(r, c int) Place { return Place{r, c * elemBytes} },
		func(r, c int) Place { return Place{c, r * elemBytes} },
	}
}

// FromDense returns the tile for a source whose rows follow each other directly.
func (t Tile) FromDense() Tile {
	t.From = func(r, c int) Place { return Place{0, (r*t.Cols + c) * t.ElemBytes} }
	return t
}

// ToDense returns the transposition for a destination whose rows follow each other directly.
func (t Tile) ToDense() Tile {
	t.To = func(r, c int) Place { return Place{0, (c*t.Rows + r) * t.ElemBytes} }
	return t
}

// Inverse returns the tile that moves everything back.
func (t Tile) Inverse() Tile {
	t.From, t.To = t.To, t.From
	return t
}

// Move reads the tile from src and writes it to dst. It touches no other byte.
func (t Tile) Move(k *vec.Kernel, dst, src Rows) { t.move(k, dst, src, false) }

// Stream is Move past the caches. Each row of dst must be whole, aligned cache
// lines, and the kernel must then call Fence.
func (t Tile) Stream(k *vec.Kernel, dst, src Rows) { t.move(k, dst, src, true) }

// move loads chunks so that those which exchange bytes lie above each other in
// a stack of registers, sends the stack through a network, and joins the
// finished chunks into whole registers again.
func (t Tile) move(k *vec.Kernel, dst, src Rows, stream bool) {
	from, to, chunks := t.layOut()
	groups := connected(chunks)
	side := min(k.Target.RegisterBytes()/vec.ChunkBytes, len(groups)) // groups that share their registers
	net := findNetwork(chunks, groups[0])
	out := output{k: k, rows: dst, places: to, stream: stream, side: side, finished: map[int]vec.Chunk{}}

	for stack := range slices.Chunk(groups, side) {
		load := func(i int) vec.Bytes {
			var places []Place
			for _, group := range stack {
				places = append(places, chunkOf(from, group[i])...)
			}
			size, pieces := src.pieces(places)
			return k.LoadPieces(size, pieces...)
		}
		regs := shuffle(net, len(stack[0]), load, vec.Zip, vec.Unzip)
		holds := make([][]int, len(regs))
		for _, group := range stack {
			exits := net.sorts(pick(chunks, group))
			if exits == nil {
				panic("the parts of a tile need different networks")
			}
			for i, c := range exits {
				holds[i] = append(holds[i], c)
			}
		}
		out.write(regs, holds)
	}
}

// layOut returns the places of the tile's bytes on both sides, in order, and
// the chunks of the source.
func (t Tile) layOut() (from, to []Place, chunks []chunk) {
	target := map[Place]Place{}
	for r := range t.Rows {
		for c := range t.Cols {
			for b := range t.ElemBytes {
				f, d := t.From(r, c), t.To(r, c)
				f.Offset, d.Offset = f.Offset+b, d.Offset+b
				from, to, target[f] = append(from, f), append(to, d), d
			}
		}
	}
	inOrder := func(a, b Place) int { return cmp.Or(a.Row-b.Row, a.Offset-b.Offset) }
	slices.SortFunc(from, inOrder)
	slices.SortFunc(to, inOrder)
	positions := make(chunk, len(from))
	for i, f := range from {
		positions[i], _ = slices.BinarySearchFunc(to, target[f], inOrder)
	}
	return from, to, slices.Collect(slices.Chunk(positions, vec.ChunkBytes))
}

// connected sorts the chunks into the groups that exchange bytes only among
// themselves. A network takes an even number, so odd groups go in pairs.
func connected(chunks []chunk) (groups [][]int) {
	feeders := make([][]int, len(chunks))
	for i, c := range chunks {
		for _, position := range c {
			feeders[position/vec.ChunkBytes] = append(feeders[position/vec.ChunkBytes], i)
		}
	}
	seen := make([]bool, len(chunks))
	var visit func(i int)
	visit = func(i int) {
		if seen[i] {
			return
		}
		seen[i] = true
		groups[len(groups)-1] = append(groups[len(groups)-1], i)
		for _, position := range chunks[i] {
			for _, other := range feeders[position/vec.ChunkBytes] {
				visit(other)
			}
		}
	}
	for i := range chunks {
		if !seen[i] {
			groups = append(groups, nil)
			visit(i)
		}
	}
	if n, half := len(groups[0]), len(groups)/2; n > 1 && n%2 != 0 {
		for i := range half {
			groups[i] = append(groups[i], groups[half+i]...)
		}
		groups = groups[:half]
	}
	for _, group := range groups {
		slices.Sort(group)
	}
	return groups
}

func findNetwork(chunks []chunk, group []int) network {
	for _, n := range networks {
		if n.sorts(pick(chunks, group)) != nil {
			return n
		}
	}
	panic("no network of perfect shuffles moves the tile")
}

func pick(chunks []chunk, group []int) (picked []chunk) {
	for _, i := range group {
		picked = append(picked, chunks[i])
	}
	return picked
}

func chunkOf(places []Place, i int) []Place {
	return places[i*vec.ChunkBytes : min((i+1)*vec.ChunkBytes, len(places))]
}

// pieceSize returns the largest power of two that cuts places into runs of
// consecutive bytes.
func pieceSize(places []Place) int {
	size := len(places) & -len(places)
	for i := 1; i < len(places); i++ {
		if before := places[i-1]; places[i] != (Place{before.Row, before.Offset + 1}) {
			size = min(size, i&-i)
		}
	}
	return size
}

func (rows Rows) pieces(places []Place) (size int, pieces []vec.Array) {
	size = pieceSize(places)
	for i := 0; i < len(places); i += size {
		pieces = append(pieces, rows(places[i].Row).Skip(places[i].Offset))
	}
	return size, pieces
}

// An output stores a tile's chunks as they are finished.
type output struct {
	k        *vec.Kernel
	rows     Rows
	places   []Place
	stream   bool
	side     int               // chunks in a register
	finished map[int]vec.Chunk // those that wait for the rest of their register
}

// write takes registers, and the numbers of the chunks that each holds.
func (o *output) write(regs []vec.Bytes, holds [][]int) {
	for i, x := range regs {
		if pieceSize(o.places) <= vec.ChunkBytes { // joining would save no store
			o.store(x, holds[i])
			continue
		}
		for index, c := range holds[i] {
			o.finished[c] = vec.Chunk{Of: x, Index: index}
		}
	}
	// The registers of a cache line go together, or a streaming store would write it in parts.
	together := o.side
	if o.stream {
		together = lineChunks
	}
	for first := 0; first*vec.ChunkBytes < len(o.places); first += together {
		var numbers []int
		for c := first; c < first+together; c++ {
			if _, ok := o.finished[c]; ok {
				numbers = append(numbers, c)
			}
		}
		if len(numbers) < together {
			continue
		}
		for register := range slices.Chunk(numbers, o.side) {
			var parts []vec.Chunk
			for _, c := range register {
				parts = append(parts, o.finished[c])
				delete(o.finished, c)
			}
			o.store(o.k.JoinChunks(parts), register)
		}
	}
}

const lineChunks = 4

func (o *output) store(x vec.Bytes, chunks []int) {
	var places []Place
	for _, c := range chunks {
		places = append(places, chunkOf(o.places, c)...)
	}
	size, pieces := o.rows.pieces(places)
	if o.stream && size == x.Size() {
		x.Stream(pieces[0])
	} else {
		x.StorePieces(size, pieces...)
	}
}
