package main

import (
	"runtime/debug"
	"slices"

	"github.com/avokern/avokern/bench/internal/measure"
	"github.com/avokern/avokern/bench/internal/peers"
	"github.com/avokern/avokern/bench/internal/shm"
)

// fields has separate workers for each thread count, so that no thread left
// over from a wider row spins beside a narrower one.
type fields struct {
	byThreads map[int]measure.Field
	workers   []*peers.Worker
	libraries []peers.Peer // those in Go, which have no worker
}

// start builds and starts the workers that the rows need.
func (f *fields) start(o options, rows []measure.Row, arena *shm.Arena) error {
	var programs []peers.Program
	for _, p := range append([]peers.Peer{peers.Limit}, o.peers...) {
		if p.Module != "" {
			f.libraries = append(f.libraries, p)
			continue
		}
		if p.OnDemand && !slices.ContainsFunc(rows, func(r measure.Row) bool { return r.Needs == p.Name }) {
			continue
		}
		program, err := p.Build(o.capAVX2)
		if err != nil {
			return err
		}
		programs = append(programs, program)
	}
	f.byThreads = map[int]measure.Field{}
	for _, row := range rows {
		if _, ok := f.byThreads[row.Threads]; ok {
			continue
		}
		first := len(f.workers)
		for _, program := range programs {
			w, err := program.Start(arena.File(), row.Threads)
			if err != nil {
				return err
			}
			f.workers = append(f.workers, w)
		}
		f.byThreads[row.Threads] = measure.Field{Limit: f.workers[first], Peers: f.workers[first+1:], Libraries: f.libraries}
	}
	return nil
}

// versions waits until every worker has loaded, and returns what they run.
func (f *fields) versions() ([]string, error) {
	var versions []string
	for _, w := range f.workers {
		version, err := w.Version()
		if err != nil {
			return nil, err
		}
		if !slices.Contains(versions, version) {
			versions = append(versions, version)
		}
	}
	for _, p := range f.libraries {
		versions = append(versions, moduleVersion(p.Module))
	}
	return versions, nil
}

// moduleVersion returns a module's path and the version that is linked in.
func moduleVersion(path string) string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, module := range info.Deps {
			if module.Path == path {
				return path + " " + module.Version
			}
		}
	}
	return path
}

func (f *fields) close() {
	for _, w := range f.workers {
		w.Close()
	}
}
