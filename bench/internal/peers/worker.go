package peers

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// A Worker is a running Program. Its threads spin while they wait for work, as
// is best for it, so the process is kept stopped except while it answers.
//
// It finds the arena as file descriptor 3, and answers each line of its input
// with one line:
//
//	version                 the library's version and instruction set
//	prepare OP KEY=VALUE... a name for each way it has to do that, if any
//	compute WAY             nothing; the results are in the output tensors
//	time WAY WARMUPS CALLS  the nanoseconds that the calls took
//	clear                   nothing; the ways are forgotten
//
// Ways are numbered from 0 in the order they were prepared.
type Worker struct {
	Name string

	cmd      *exec.Cmd
	commands io.Writer
	answers  *bufio.Reader
	ways     int
}

// Start starts a worker with the given number of threads, and does not wait
// for it to load: the first command does.
func (p Program) Start(arena *os.File, threads int) (*Worker, error) {
	cmd := exec.Command(p.argv[0], p.argv[1:]...)
	cmd.Env = slices.Concat(p.env, []string{
		"OMP_NUM_THREADS=" + strconv.Itoa(threads),
		"OMP_WAIT_POLICY=active",
		"KMP_BLOCKTIME=infinite",
		// Two spinning threads must not wake on one core. A lone thread stays
		// free to move to an idle one, as ours does.
		"OMP_PROC_BIND=" + strconv.FormatBool(threads > 1 && !p.peer.ownThreads),
	})
	cmd.Stderr = os.Stderr
	cmd.ExtraFiles = []*os.File{arena}
	// A stopped worker would never notice that the driver has died.
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	commands, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	answers, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, fmt.Errorf("starting the %s worker: %w", p.peer.Name, err)
	}
	return &Worker{Name: p.peer.Name, cmd: cmd, commands: commands, answers: bufio.NewReader(answers)}, nil
}

// Version returns the library's name, version and instruction set.
func (w *Worker) Version() (string, error) { return w.ask("version") }

// Prepare returns the worker's ways to carry out r: none if it lacks the case.
func (w *Worker) Prepare(r Request) ([]Way, error) {
	if r.Op == "" {
		return nil, nil
	}
	names, err := w.ask("prepare " + r.String())
	var ways []Way
	for _, name := range strings.Fields(names) {
		ways = append(ways, Way{Name: name, worker: w, index: w.ways})
		w.ways++
	}
	return ways, err
}

// Clear frees every way prepared so far.
func (w *Worker) Clear() error {
	w.ways = 0
	_, err := w.ask("clear")
	return err
}

// Close ends the process.
func (w *Worker) Close() {
	// Both report only that the process is dead, which is the aim.
	_ = w.cmd.Process.Kill()
	_ = w.cmd.Wait()
}

func (w *Worker) ask(command string) (answer string, err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("the %s worker failed on %q: %w", w.Name, command, err)
		}
	}()
	if err := w.cmd.Process.Signal(syscall.SIGCONT); err != nil {
		return "", err
	}
	if _, err := fmt.Fprintln(w.commands, command); err != nil {
		return "", err
	}
	if answer, err = w.answers.ReadString('\n'); err != nil {
		return "", err
	}
	return strings.TrimSpace(answer), w.stop()
}

// stop returns once every thread of the worker has left the processors.
func (w *Worker) stop() error {
	if err := w.cmd.Process.Signal(syscall.SIGSTOP); err != nil {
		return err
	}
	for {
		err := unix.Waitid(unix.P_PID, w.cmd.Process.Pid, nil, unix.WSTOPPED|unix.WEXITED|unix.WNOWAIT, nil)
		if err != unix.EINTR {
			return err
		}
	}
}

// A Way is one prepared method by which a worker carries out a Request.
type Way struct {
	Name string

	worker *Worker
	index  int
}

// Compute makes one call and leaves the results in the request's tensors.
func (w Way) Compute() error {
	_, err := w.worker.ask(fmt.Sprint("compute ", w.index))
	return err
}

// Time makes the warm-up calls, then returns how long the other calls take.
func (w Way) Time(warmups, calls int) (time.Duration, error) {
	answer, err := w.worker.ask(fmt.Sprintf("time %d %d %d", w.index, warmups, calls))
	if err != nil {
		return 0, err
	}
	return time.ParseDuration(answer + "ns")
}
