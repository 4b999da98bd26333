package main

import (
	"github.com/avokern/avokern/bench/internal/chart"
	"github.com/avokern/avokern/bench/internal/measure"
)

// A recorder collects a run's rows, and saves each as it arrives.
type recorder struct {
	chart.Measurements
	path string // empty if the rows are not saved
}

// newRecorder fails at once on a file that could not take the rows.
func newRecorder(path string, machine chart.Machine) (*recorder, error) {
	r := &recorder{chart.Measurements{Machine: machine}, path}
	return r, r.save()
}

func (r *recorder) add(result measure.Result) error {
	record, ok := chart.NewRecord(result)
	if !ok {
		return nil
	}
	r.Add(record)
	return r.save(record)
}

func (r *recorder) save(records ...chart.Record) error {
	if r.path == "" {
		return nil
	}
	return chart.Append(r.path, r.Machine, records...)
}
