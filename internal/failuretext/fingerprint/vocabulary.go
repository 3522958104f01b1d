package fingerprint

import (
	"strings"

	"github.com/flakesift/flakesift/internal/pattern"
)

// isStock reports whether a term's constant text is part of any timeout, refused
// connection or failed comparison.
func isStock(word string) bool {
	switch word {
	case "timed", "out", "timeout", "waiting", "wait", "for", "after", "within", "condition", "never", "satisfied", "met", "context",
		"deadline", "exceeded", "ms", "millis", "milliseconds", "seconds", "minutes", "thread", "diagnostics", "panic",
		"dial", "tcp", "connect", "connection", "refused", "io", "get", "post",
		"assert", "expected", "expect", "want", "got", "actual", "received", "should", "but", "to", "be", "not", "is", "equal",
		"true", "false", "nil", "bool", "int", "string":
		return true
	}
	return strings.Contains(word, "timeout") || strings.Contains(word, "timedout") || strings.Contains(word, "assertion")
}

// isFiller reports whether a term's constant text says no more than that something failed.
func isFiller(word string) bool {
	switch word {
	case "a", "an", "the", "with", "in", "of", "has", "was", "error", "errors", "err", "fail", "failed", "failure", "fatal",
		"unexpected", "occurred", "unknown", "test", "tests", "job", "step", "script", "build", "process", "command",
		"container", "completed", "finished", "terminated", "returned", "exit", "exited", "exitcode", "nonzero",
		"status", "code", "no", "message", "output", "none", "null", "e", "…",
		"s", "msg", "errorserrorstring", "fmtwraperror":
		return true
	}
	return false
}

// isCodeLabel reports whether a number after this word, in lower case, is a status or exit code.
func isCodeLabel(word string) bool {
	return strings.HasSuffix(word, "code") || word == "status" || word == "errno" || word == "http" || word == "returned"
}

// isOperandLabel reports whether a value after this word, in lower case, is one side of a comparison.
func isOperandLabel(word string) bool {
	switch word {
	case "expected", "want", "wanted", "got", "actual", "received", "was", "found", "equal", "left", "right", "int", "string":
		return true
	}
	return false
}

// thresholdComparison is a line that compares a number with a bound.
var thresholdComparison = pattern.New(`(?i) [<>] |[<>]=|to be (?:[<>]|within)|exceeds|exceeded the| than |(?:less|greater)than|at (?:least|most)| (?:above|below|under) `)

// isState reports whether a word is a Kubernetes condition, phase or reason, or a gRPC code.
func isState(word string) bool {
	switch word {
	case "Ready", "Available", "Progressing", "Degraded", "Upgradeable", "Initialized", "Established", "Accepted", "Programmed",
		"Admitted", "Synced", "Healthy", "Pending", "Running", "Succeeded", "Terminating", "Evicted", "Unschedulable",
		"Unavailable", "Unauthenticated", "Unimplemented", "Unauthorized", "Forbidden", "Aborted", "Canceled", "OOMKilled":
		return true
	}
	return strings.HasSuffix(word, "Ready") || strings.HasSuffix(word, "BackOff") || strings.HasPrefix(word, "Err") && len(word) > 3 && isUpper(word[3])
}
