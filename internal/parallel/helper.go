package parallel

import (
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
)

// linger is how many rounds of about a microsecond a helper polls for another
// job before its goroutine ends. Waking a sleeping thread takes about as long,
// which is more than many jobs. A clock would stand still under testing/synctest.
const linger = 100

// A helper is a goroutine that joins loops, or the place for one.
type helper struct {
	state  atomic.Int32
	loop   *Loop // the owner writes these before it offers
	worker int
	_      [128]byte
}

const (
	absent  = iota // no goroutine
	idle           // polling
	offered        // a job waits, and its owner may still take it back
	busy
)

// spare holds the helpers that no loop owns, the most recently used last.
var spare struct {
	sync.Mutex
	helpers []*helper
}

// hire appends n helpers to list.
func hire(list []*helper, n int) []*helper {
	spare.Lock()
	defer spare.Unlock()
	for len(spare.helpers) < n {
		spare.helpers = slices.Insert(spare.helpers, 0, new(helper))
	}
	rest := len(spare.helpers) - n
	list = append(list, spare.helpers[rest:]...)
	spare.helpers = spare.helpers[:rest]
	return list
}

func release(list []*helper) {
	spare.Lock()
	defer spare.Unlock()
	spare.helpers = append(spare.helpers, list...)
}

func (h *helper) offer(l *Loop, worker int) {
	h.loop, h.worker = l, worker
	if h.state.Swap(offered) == absent {
		go h.serve()
		// The scheduler keeps the newest goroutine for this thread, and others
		// sleep before they steal it. A second one takes that place.
		go func() {}()
	}
}

// wait returns when the helper is out of its loop, or will never enter it.
func (h *helper) wait() {
	if !h.state.CompareAndSwap(offered, idle) {
		for !h.leaves(busy) {
		}
	}
	h.loop = nil
}

func (h *helper) serve() {
	for rounds := 0; ; rounds++ {
		switch {
		case h.leaves(idle) && h.state.CompareAndSwap(offered, busy):
			h.loop.work(h.worker)
			h.state.Store(idle)
			rounds = 0
		case rounds >= linger && h.state.CompareAndSwap(idle, absent):
			return
		}
	}
}

// leaves polls for about a microsecond until the helper is in another state.
// If that does not happen, it lets other goroutines run and returns false.
func (h *helper) leaves(state int32) bool {
	for range 4096 {
		if h.state.Load() != state {
			return true
		}
	}
	runtime.Gosched()
	return false
}
