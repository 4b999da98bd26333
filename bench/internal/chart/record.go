// Package chart keeps measured rows in a text file, and draws them as a picture.
package chart

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/avokern/avokern/bench/internal/measure"
)

// A Machine is where rows were measured.
type Machine struct {
	Processor string
	Target    string // the instruction set of our kernels
}

// machineWord starts the line that names the machine of the rows below it.
const machineWord = "machine"

// String returns the machine's line in a file.
func (m Machine) String() string {
	return fmt.Sprintf("%s %s %s", machineWord, m.Target, m.Processor)
}

// A Record is a row that was measured beside at least one peer.
type Record struct {
	Row        string
	Ours, Peer float64  // seconds a call, for us and for the fastest peer
	Peers      []string // all that counted, the fastest first
}

// NewRecord returns the record of a result, or false if no peer counted in it.
func NewRecord(result measure.Result) (Record, bool) {
	fastest := result.Best(measure.Peer)
	r := Record{result.Row.Name, result.Best(measure.Ours).Seconds, fastest.Seconds, []string{fastest.Who}}
	for _, t := range result.Timings {
		if t.Side == measure.Peer && !slices.Contains(r.Peers, t.Who) {
			r.Peers = append(r.Peers, t.Who)
		}
	}
	return r, fastest.Who != ""
}

// String returns the record's line in a file.
func (r Record) String() string {
	return fmt.Sprintf("%s %.4g %.4g %s", r.Row, r.Ours, r.Peer, strings.Join(r.Peers, ","))
}

// Measurements are the records of one machine, with each row at most once.
type Measurements struct {
	Machine Machine
	Records []Record
}

// Add adds a record, which replaces an earlier one of its row.
func (m *Measurements) Add(r Record) {
	m.Records = append(slices.DeleteFunc(m.Records, func(old Record) bool { return old.Row == r.Row }), r)
}

// Parse reads the lines that Machine and Record print as.
func Parse(text string) (Measurements, error) {
	var m Measurements
	for i, line := range strings.Split(text, "\n") {
		if err := m.parseLine(strings.Fields(line)); err != nil {
			return Measurements{}, fmt.Errorf("line %d: %w", i+1, err)
		}
	}
	return m, nil
}

func (m *Measurements) parseLine(words []string) error {
	switch {
	case len(words) == 0:
		return nil
	case words[0] == machineWord && len(words) > 2:
		return m.setMachine(Machine{Target: words[1], Processor: strings.Join(words[2:], " ")})
	case m.Machine == Machine{}:
		return fmt.Errorf("need %q first", Machine{"PROCESSOR", "TARGET"})
	case len(words) != 4:
		return fmt.Errorf("got %d words, need a row, two times and the peers", len(words))
	}
	var seconds [2]float64
	for i, word := range words[1:3] {
		s, err := strconv.ParseFloat(word, 64)
		if err != nil || !(s > 0) || math.IsInf(s, 0) {
			return fmt.Errorf("got %q, need a positive time in seconds", word)
		}
		seconds[i] = s
	}
	m.Add(Record{words[0], seconds[0], seconds[1], strings.Split(words[3], ",")})
	return nil
}

// setMachine refuses a second machine, since one caption could not describe both.
func (m *Measurements) setMachine(machine Machine) error {
	if m.Machine != (Machine{}) && m.Machine.String() != machine.String() {
		return fmt.Errorf("%q differs from the earlier %q: keep a file for each", machine, m.Machine)
	}
	m.Machine = machine
	return nil
}
