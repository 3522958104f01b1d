//go:build !unix

package collect

import (
	"os"
	"syscall"
)

func getForwardedSignals() []os.Signal { return []os.Signal{os.Interrupt, syscall.SIGTERM} }

// isDeliveredByTerminal is always true on Windows, whose console sends its
// control events to every attached process.
func isDeliveredByTerminal(os.Signal) bool { return true }
