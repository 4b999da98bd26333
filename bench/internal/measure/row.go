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
	// Margins are further targets, which must all be met as well as the Rule.
	Margins []Margin
	// Beside names the peers that are shown and do not count toward the ratio.
	// Where a form measures their error, they need not agree with us.
	Beside []string
	// Needs names a peer that is installed on demand, if the row has one.
	Needs string
	// Operations counts a product's multiplications and additions.
	Operations int
	Cell       Cell
	// Setup allocates and fills the row's tensors.
	Setup func(*shm.Arena) (Case, error)
}

// A Cell places a row in a digest: a compact table with a line for each
// function and a column for each size. The zero Cell leaves the row out.
type Cell struct {
	Digest   string
	Function string
	Elements int
}

// A Case is a row's work, with its tensors in place.
type Case struct {
	Forms []Form
	Limit peers.Request // the bare loop that the row is held against
	// LimitRepeats, if set, is how many times over Limit does the row's work.
	LimitRepeats int
	// Baseline, if set, is a limit that runs in this process.
	Baseline func() error
}

// A Form is one way to pose a Case, such as one block size. Each contestant is
// scored by the form that suits it best.
type Form struct {
	Name    string // may be empty if there is one form
	Ours    func() error
	Request peers.Request // the same work, for the peers
	Calls   []Call        // the same work, by the peers that are Go libraries
	Outputs []Output
	// Alternatives do the same work with no peer, such as in a plain loop. They
	// always run, and count toward the row's Margins instead of its ratio.
	Alternatives []Call
	// Checked, if set, fills the outputs in place of Ours. It suits work that
	// keeps state, whose results show only over several calls.
	Checked func() error
	// ULP, if set, returns the largest error in what was last computed.
	ULP func() float64
}

// A Call is a Go library's way to do a Form's work.
type Call struct {
	Peer string
	Run  func() error
	// Procs, if set, is GOMAXPROCS while Run is timed.
	Procs int
	// Publish, if set, moves Run's results into the outputs. It is not timed.
	Publish func()
}

// An Output is a tensor that every contestant must fill with the same values.
type Output struct {
	Name   string
	Tensor shm.Tensor
	// Tolerance bounds each element's difference from ours, as a fraction of
	// its magnitude plus the tensor's root mean square.
	Tolerance float32
	// Exact asks for our bits instead, and suits every element type.
	Exact bool
	// Initial, if present, is what an operation in place must find in Tensor.
	Initial shm.Tensor
}
