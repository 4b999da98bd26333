//go:build linux

package main

import "golang.org/x/sys/unix"

// A serial writes to a serial port and counts what it has sent.
type serial struct {
	fd   int
	sent int
}

// openSerial opens a port at its highest speed, with newlines left as they are.
func openSerial(name string) *serial {
	fd, err := unix.Open(name, unix.O_WRONLY|unix.O_NOCTTY|unix.O_CLOEXEC, 0)
	check(err)
	raw := unix.Termios{Cflag: unix.B115200 | unix.CS8 | unix.CLOCAL}
	check(unix.IoctlSetTermios(fd, unix.TCSETS, &raw))
	return &serial{fd: fd}
}

// Write returns once p has left the port, so that powering off loses nothing.
func (s *serial) Write(p []byte) (int, error) {
	for rest := p; len(rest) > 0; {
		n, err := unix.Write(s.fd, rest)
		if err != unix.EINTR {
			check(err)
			rest = rest[n:]
		}
	}
	s.drain()
	s.sent += len(p)
	return len(p), nil
}

// drain is tcdrain(3).
func (s *serial) drain() {
	for {
		if err := unix.IoctlSetInt(s.fd, unix.TCSBRK, 1); err != unix.EINTR {
			check(err)
			return
		}
	}
}
