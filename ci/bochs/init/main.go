//go:build linux

// Init is the first process of the Bochs guest. It runs the program that
// ci/bochs/image packed, sends its output to the second serial port, reports
// its exit status on the console and powers the machine off.
package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"strings"
	"syscall"
)

func main() {
	if os.Getpid() != 1 {
		log.Fatal("init: this program runs only as the first process of a guest")
	}
	check(syscall.Mount("dev", "/dev", "devtmpfs", 0, ""))
	check(syscall.Mount("proc", "/proc", "proc", 0, ""))
	check(syscall.Mount("sys", "/sys", "sysfs", 0, ""))

	output := openSerial("/dev/ttyS1")
	status := run(output)

	// The count lets the host check that all output arrived.
	_, err := fmt.Fprintf(openSerial("/dev/ttyS0"), "init: status %d, %d bytes\n", status, output.sent)
	check(err)
	check(syscall.Reboot(syscall.LINUX_REBOOT_CMD_POWER_OFF))
}

// run runs the program and returns its exit status as a shell would.
func run(output *serial) int {
	cmd := exec.Command("/program", readList("/arguments")...)
	cmd.Env = append(readList("/environment"), "HOME=/tmp")
	cmd.Dir = "/work"
	cmd.Stdout, cmd.Stderr = output, output
	err := cmd.Run()
	if cmd.ProcessState == nil {
		fmt.Fprintf(output, "init: %v (is the program static, for linux/amd64?)\n", err)
		return 126
	}
	status := cmd.ProcessState.Sys().(syscall.WaitStatus)
	if status.Signaled() {
		fmt.Fprintln(output, "init:", err)
		return 128 + int(status.Signal())
	}
	return status.ExitStatus()
}

// readList reads a file of NUL-terminated strings.
func readList(name string) []string {
	data, err := os.ReadFile(name)
	check(err)
	list := strings.Split(string(data), "\x00")
	return list[:len(list)-1]
}

// check ends the guest on an error, since the kernel panics when init exits.
func check(err error) {
	if err != nil {
		log.Fatal("init: ", err)
	}
}
