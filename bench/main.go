// Bench times avokern's kernels beside other libraries and the machine's limit,
// after checking that they compute the same results. See README.md.
package main

import (
	"errors"
	"fmt"
	"log"
	"os"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/avokern/avokern/bench/internal/chart"
	"github.com/avokern/avokern/bench/internal/machine"
	"github.com/avokern/avokern/bench/internal/measure"
	"github.com/avokern/avokern/bench/internal/report"
	"github.com/avokern/avokern/bench/internal/shm"
	"github.com/avokern/avokern/bench/rows"
	"github.com/avokern/avokern/kernels"
)

// arenaSize bounds the tensors of one row.
const arenaSize = 8 << 30

func main() {
	log.SetFlags(0)
	log.SetPrefix("bench: ")
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	o, err := parseOptions()
	if err != nil {
		return err
	}
	if o.from != "" {
		return drawSaved(o.chart, o.from)
	}
	selected := slices.DeleteFunc(rows.All(o.threads), func(r measure.Row) bool { return !o.filter.MatchString(r.Name) })
	if len(selected) == 0 {
		return fmt.Errorf("no row matches %q: -list prints their names", o.filter)
	}
	if o.list {
		for _, row := range selected {
			fmt.Println(row.Name)
		}
		return nil
	}
	if o.capAVX2 {
		if err := restartWithoutAVX512(); err != nil {
			return err
		}
	}
	// The workers inherit this, so what a peer allocates for itself has the
	// same small pages as the arena.
	if err := unix.Prctl(unix.PR_SET_THP_DISABLE, 1, 0, 0, 0); err != nil {
		return fmt.Errorf("turning off huge pages: %w", err)
	}
	return measureRows(o, selected)
}

// restartWithoutAVX512 replaces the process if it started with AVX-512 on,
// because the library picks its target before main runs.
func restartWithoutAVX512() error {
	const setting = "cpu.avx512f=off"
	godebug := os.Getenv("GODEBUG")
	if strings.HasSuffix(godebug, setting) {
		return nil
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	if err := os.Setenv("GODEBUG", strings.TrimPrefix(godebug+","+setting, ",")); err != nil {
		return err
	}
	return unix.Exec(self, os.Args, os.Environ())
}

func measureRows(o options, selected []measure.Row) error {
	processor, err := machine.Describe()
	if err != nil {
		return err
	}
	records, err := newRecorder(o.save, chart.Machine{Processor: processor, Target: kernels.ActiveISA().String()})
	if err != nil {
		return err
	}
	arena, err := shm.NewArena(arenaSize)
	if err != nil {
		return err
	}
	defer arena.Close()
	var f fields
	defer f.close()
	if err := f.start(o, selected, arena); err != nil {
		return err
	}
	versions, err := f.versions()
	if err != nil {
		return err
	}
	ours := fmt.Sprintf("avokern, %v, %s", kernels.ActiveISA(), runtime.Version())

	table := report.Report{Out: os.Stdout, Markdown: o.markdown, Verbose: o.verbose}
	table.Begin(append([]string{processor, ours}, versions...), selected)
	wrong := 0
	for _, row := range selected {
		switch result, err := f.byThreads[row.Threads].Run(row, arena, o.perRow); {
		case errors.Is(err, measure.ErrWrongResult):
			log.Printf("%s: %v", row.Name, err)
			wrong++
		case err != nil:
			return fmt.Errorf("%s: %w", row.Name, err)
		default:
			table.Add(result)
			if err := records.add(result); err != nil {
				return err
			}
		}
	}
	table.End()
	if wrong > 0 {
		return fmt.Errorf("%d of %d rows had wrong results and were left out", wrong, len(selected))
	}
	if o.chart != "" {
		return draw(o.chart, records.Measurements)
	}
	return nil
}
