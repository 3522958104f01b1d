//go:build unix

package collect

import (
	"os"
	"os/signal"
	"slices"
	"syscall"

	"golang.org/x/sys/unix"
)

// getForwardedSignals omits signals that are ignored, as under nohup, so that
// the command inherits that disposition.
func getForwardedSignals() []os.Signal {
	signals := []os.Signal{syscall.SIGINT, syscall.SIGHUP, syscall.SIGQUIT, syscall.SIGUSR1, syscall.SIGUSR2}
	return append(slices.DeleteFunc(signals, signal.Ignored), syscall.SIGTERM)
}

// isDeliveredByTerminal reports whether the command has received the signal too,
// as a member of the terminal's foreground process group. Test runners skip their
// cleanup on a second interrupt.
func isDeliveredByTerminal(received os.Signal) bool {
	if received != syscall.SIGINT && received != syscall.SIGQUIT {
		return false
	}
	terminal, err := os.Open("/dev/tty")
	if err != nil {
		return false
	}
	defer terminal.Close()
	foregroundGroup, err := unix.IoctlGetInt(int(terminal.Fd()), unix.TIOCGPGRP)
	return err == nil && foregroundGroup == syscall.Getpgrp()
}
