package main

import (
	"os"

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

// drawSaved draws the chart of a file that -save wrote.
func drawSaved(path, saved string) error {
	m, err := chart.Load(saved)
	if err != nil {
		return err
	}
	return draw(path, m)
}

func draw(path string, m chart.Measurements) error {
	picture, err := m.SVG()
	if err != nil {
		return err
	}
	return os.WriteFile(path, picture, 0o666)
}
