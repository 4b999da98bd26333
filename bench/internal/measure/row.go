// Package measure checks and times the contestants of a row. It knows nothing
// of the operations themselves.
package measure

import (
	"github.com/avokern/avokern/bench/internal/peers"
	"github.com/avokern/avokern/bench/internal/shm"
)

// A Row is one line of the table.
type Row struct {
	Name    string
	Group   string // the rows of a group share a geometric mean
	Threads int
	Rule    Rule
	// Setup allocates and fills the row's tensors.
	Setup func(*shm.Arena) (Case, error)
}

// A Case is a row's work, with its tensors in place.
type Case struct {
	Forms []Form
	Limit peers.Request // the bare loop that the row is held against
}

// A Form is one way to pose a Case, such as one block size. Each contestant is
// scored by the form that suits it best.
type Form struct {
	Name    string // may be empty if there is one form
	Ours    func() error
	Request peers.Request // the same work, for the peers
	Outputs []Output
}

// An Output is a tensor that every contestant must fill with the same values.
type Output struct {
	Name   string
	Tensor shm.Tensor
	// Tolerance bounds each element's difference from ours, as a fraction of
	// its magnitude plus the tensor's root mean square.
	Tolerance float32
}
