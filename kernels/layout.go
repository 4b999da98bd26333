package kernels

import "fmt"

// A Layout is the order of an activation tensor's elements in memory.
type Layout int

// The layouts. In a blocked one, the block size b must divide C.
const (
	NCHW      Layout = iota // [N][C][H][W]
	NHWC                    // [N][H][W][C]
	Blocked8                // [N][C/8][H][W][8]
	Blocked16               // [N][C/16][H][W][16]
	Blocked32               // [N][C/32][H][W][32]
	Blocked64               // [N][C/64][H][W][64]
)

// String returns the name of the constant.
func (l Layout) String() string {
	return enumName("Layout", int(l), "NCHW", "NHWC", "Blocked8", "Blocked16", "Blocked32", "Blocked64")
}

// block returns how many of c channels lie side by side.
func (l Layout) block(c int) int {
	switch l {
	case NCHW:
		return 1
	case NHWC:
		return max(c, 1)
	}
	return 8 << (l - Blocked8)
}

// check says why the layout of that name cannot hold c channels, if it cannot.
func (l Layout) check(name, cName string, c int) error {
	switch {
	case l < NCHW || l > Blocked64:
		return badField(name, int(l), "NCHW, NHWC, Blocked8, Blocked16, Blocked32 or Blocked64")
	case c%l.block(c) != 0:
		return badField(cName, c, fmt.Sprintf("a multiple of %d for %v", l.block(c), l))
	}
	return nil
}
