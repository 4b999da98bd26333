//go:build race

package harness

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"
	"time"
)

// RaceDetector races with each argument of each subject, and fails unless the
// detector reports it. A report fails its test, so a child process does the racing.
func RaceDetector(t *testing.T, subjects []Subject) {
	const inChild, verdict = "AVOKERN_RACE_CHILD", "unseen races: "
	if os.Getenv(inChild) != "" {
		fmt.Println(verdict + fmt.Sprint(unseenRaces(t, subjects)))
		return
	}
	child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), inChild+"=1", "GORACE=suppress_equal_stacks=0 suppress_equal_addresses=0 atexit_sleep_ms=0")
	output, _ := child.Output() // it fails by design
	if !strings.Contains(string(output), verdict+"[]\n") {
		t.Fatalf("the race detector missed some accesses:\n%s", output)
	}
}

func unseenRaces(t *testing.T, subjects []Subject) (unseen []string) {
	for _, s := range subjects {
		plan := Plan{Mode: Typical, Size: 1000, Threads: 1, place: placement{edge: onHeap}}
		for i := range s.prepare(plan, new(arena)).buffers {
			trial := s.prepare(plan, new(arena))
			b, reports := trial.buffers[i], runtime.RaceErrors()
			done := make(chan byte, 1)
			go func() {
				// Reading an output is a race, and so is writing an input. The
				// detector knows an access in Go code by its first byte alone.
				last := &b.data[len(b.data)-b.unusedEnd-b.elemBytes]
				value := *last
				if !b.isOutput {
					*last = value + 1
					*last = value
				}
				done <- value
			}()
			time.Sleep(time.Millisecond) // orders the accesses in time, but is no synchronisation
			failOn(t, plan, trial.call())
			if <-done; runtime.RaceErrors() == reports {
				unseen = append(unseen, s.Name+" "+b.name)
			}
		}
	}
	return unseen
}
