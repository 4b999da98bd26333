package rows

import (
	"slices"

	"github.com/avokern/avokern/kernels"
)

// An arrangement is a layout with its block size settled.
type arrangement struct {
	name   string
	layout kernels.Layout
	block  int // the channels that lie interleaved in memory
}

// blockedArrangements lists the narrowest block first.
var blockedArrangements = []arrangement{
	{"block8", kernels.Blocked8, 8}, {"block16", kernels.Blocked16, 16},
	{"block32", kernels.Blocked32, 32}, {"block64", kernels.Blocked64, 64},
}

// arrangementNamed returns an arrangement of a tensor with c channels.
func arrangementNamed(name string, c int) arrangement {
	all := append([]arrangement{{nchw, kernels.NCHW, 1}, {nhwc, kernels.NHWC, c}}, blockedArrangements...)
	return all[slices.IndexFunc(all, func(a arrangement) bool { return a.name == name })]
}
