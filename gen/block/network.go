package block

import (
	"slices"

	"github.com/avokern/avokern/gen/vec"
)

// A network is a number of perfect shuffles of a sequence of chunks: each deals
// the units of the sequence's two halves in turn, like a riffle of cards.
//
// One shuffle of n units takes the unit at i to 2i mod n−1. So log2(R) of them
// transpose a matrix of R rows and any number of columns, and as many inverse
// shuffles transpose one of R columns. Each chunk of a register goes through a
// network of its own, since shuffles are cheap only within chunks.
type network struct {
	unit, rounds int
	inverse      bool
}

// networks lists them all, the cheapest first.
var networks = func() []network {
	all := []network{{unit: 8}}
	for rounds := 1; rounds <= 5; rounds++ {
		for _, unit := range []int{8, 4, 2, 1} {
			all = append(all, network{unit, rounds, false}, network{unit, rounds, true})
		}
	}
	slices.SortStableFunc(all, func(a, b network) int { return a.cost() - b.cost() })
	return all
}()

func (n network) cost() int {
	if n.inverse {
		return n.rounds * vec.UnzipCost(n.unit)
	}
	return n.rounds
}

// A pairwise is Zip or Unzip, on registers or on a model of them.
type pairwise[T any] func(a, b T, unit int) (T, T)

// shuffle returns what a network makes of count values. It asks for each input
// as late as it can, which keeps few of them in registers at once.
func shuffle[T any](n network, count int, input func(i int) T, zip, unzip pairwise[T]) []T {
	type place struct{ round, i int }
	known := map[place]T{}
	var value func(round, i int) T
	value = func(round, i int) T {
		_, done := known[place{round, i}]
		switch half := count / 2; {
		case done:
		case round == 0:
			known[place{0, i}] = input(i)
		case n.inverse:
			j := i % half
			known[place{round, j}], known[place{round, half + j}] = unzip(value(round-1, 2*j), value(round-1, 2*j+1), n.unit)
		default:
			j := i / 2
			known[place{round, 2 * j}], known[place{round, 2*j + 1}] = zip(value(round-1, j), value(round-1, half+j), n.unit)
		}
		return known[place{round, i}]
	}
	out := make([]T, count)
	for i := range out {
		out[i] = value(n.rounds, i)
	}
	return out
}

// A chunk models 16 bytes by the position at which each is to be written.
type chunk []int

func zipModel(a, b chunk, unit int) (first, second chunk) {
	var both chunk
	for i := 0; i < len(a); i += unit {
		both = append(append(both, a[i:i+unit]...), b[i:i+unit]...)
	}
	return both[:len(a)], both[len(a):]
}

func unzipModel(first, second chunk, unit int) (a, b chunk) {
	for pair := range slices.Chunk(slices.Concat(first, second), 2*unit) {
		a, b = append(a, pair[:unit]...), append(b, pair[unit:]...)
	}
	return a, b
}

// sorts returns the chunk of the output that the network makes at each of its
// exits, or nil unless it leaves every byte in its place within one.
func (n network) sorts(in []chunk) (exits []int) {
	if n.rounds > 0 && len(in)%2 != 0 {
		return nil
	}
	for _, c := range shuffle(n, len(in), func(i int) chunk { return in[i] }, zipModel, unzipModel) {
		for i, position := range c {
			if position != c[0]&^(vec.ChunkBytes-1)+i {
				return nil
			}
		}
		exits = append(exits, c[0]/vec.ChunkBytes)
	}
	return exits
}
