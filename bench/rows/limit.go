package rows

import (
	"fmt"
	"strings"

	"github.com/avokern/avokern/bench/internal/measure"
	"github.com/avokern/avokern/bench/internal/peers"
	"github.com/avokern/avokern/bench/internal/shm"
)

// A pass walks tensors of one size side by side. Absent ones are skipped.
type pass struct{ reads, writes []shm.Tensor }

func reading(tensors ...shm.Tensor) pass { return pass{reads: tensors} }

func (p pass) writing(tensors ...shm.Tensor) pass { return pass{p.reads, tensors} }

// bareLoop returns the limit that makes the passes in order and computes nothing.
func bareLoop(passes ...pass) peers.Request {
	args, count := map[string]any{}, 0
	for _, p := range passes {
		reads, writes := tensorList(p.reads), tensorList(p.writes)
		if reads == "" && writes == "" {
			continue
		}
		args[fmt.Sprint("reads", count)], args[fmt.Sprint("writes", count)] = reads, writes
		count++
	}
	args["passes"] = count
	return peers.Request{Op: "loop", Args: args}
}

// bareCopy returns the limit that reads and writes the given bytes in all.
func bareCopy(s source, bytes int) peers.Request {
	n := bytes / 2 / shm.F32.Size()
	return bareLoop(reading(s.normal(shm.F32, n)).writing(s.New(shm.F32, n)))
}

func tensorList(tensors []shm.Tensor) string {
	var present []string
	for _, t := range tensors {
		if len(t.Bytes) > 0 {
			present = append(present, t.String())
		}
	}
	return strings.Join(present, ",")
}

// A peakSequence is the instruction sequence that a peak is measured with.
type peakSequence bool

const (
	fusedMultiplyAdd peakSequence = false
	exactBytes       peakSequence = true
)

// against returns the case whose limit is the sequence's peak rate.
func (seq peakSequence) against(form measure.Form, operations int) measure.Case {
	// Starting the threads must be a negligible part of the loop.
	const minOperations = 200_000_000
	repeats := (minOperations + operations - 1) / operations
	limit := peers.Request{Op: "peak", Args: map[string]any{"operations": operations * repeats, "integer": seq == exactBytes}}
	return measure.Case{Forms: []measure.Form{form}, Limit: limit, LimitRepeats: repeats}
}
