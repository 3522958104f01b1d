package failuretext

import "strings"

// wordSet records which classes of word a line holds. A word that is a part of
// a path, a flag or an identifier, or that is counted as zero, is in no class.
type wordSet uint16

const (
	failureWord      wordSet = 1 << iota // that an operation failed: "error", "unable"
	leadingFailure                       // such a word starts the line
	reasonWord                           // why it failed: "denied", "not found"
	checkWord                            // "expected", "assert"
	negationWord                         // "not", "never", "must"
	exitWord                             // "exit", "returned"
	retryWord                            // "retrying", "ignored"
	successWord                          // "passed", "done"
	adviceWord                           // "please", "for more information"
	zeroCount                            // "0 errors", "failures: 0"
	errorCount                           // "3 errors"
	testFailureCount                     // "2 failed", "failures: 1"
	contentWord                          // any word that says more than that something failed
)

func (s wordSet) has(classes wordSet) bool { return s&classes != 0 }

// scanWords classifies the words of a line in lower case.
func scanWords(lower string) wordSet {
	var (
		set      wordSet
		previous string
	)
	for end := 0; end < len(lower); {
		start := end
		if end += countLeading(lower[start:], isTokenByte); end == start {
			end++
			continue
		}
		word := lower[start:end]
		if word[0] == '\'' || word[len(word)-1] == '\'' {
			word = strings.Trim(word, "'")
		}
		if continuesName(lower[end:]) {
			end += countLeading(lower[end:], isNameByte)
			word = ""
		}
		class := contentWord
		switch {
		case isNumber(word):
			class = 0
		case word != "":
			class = getWordClass(word, previous)
		}
		if class.has(failureWord | errorCount) {
			class = applyCount(class, word, previous, lower[end:])
		}
		if class.has(failureWord) && start == 0 || class.has(failureWord) && start == len("could ") && previous == "could" {
			class |= leadingFailure
		}
		set, previous = set|class, word
	}
	return set
}

// tokenBytes holds the bytes of a word, and those that join words into one name.
var tokenBytes = func() (set [256]bool) {
	for _, character := range []byte(`abcdefghijklmnopqrstuvwxyz0123456789_-/'\`) {
		set[character] = true
	}
	return set
}()

func isTokenByte(character byte) bool { return tokenBytes[character] }

func isNameByte(character byte) bool {
	return isTokenByte(character) || character == '.' || character == '@'
}

// continuesName reports whether rest makes the word before it a part of a file's or a package's name.
func continuesName(rest string) bool {
	return len(rest) > 1 && (rest[0] == '.' || rest[0] == '@') && isTokenByte(rest[1])
}

// applyCount reclassifies a failure word that has a number before or after it.
func applyCount(class wordSet, word, previous, rest string) wordSet {
	count := previous
	isPlural := strings.HasSuffix(word, "s") || word == "failed" || word == "failing"
	if value := strings.TrimLeft(rest, `:=| "`); isPlural && len(value) < len(rest) && !isNumber(previous) || hasAnyPrefix(rest, ": 0", "=0") {
		if digits := countLeading(value, isDigit); digits > 0 && (digits == len(value) || strings.IndexByte(" ,;)]}", value[digits]) >= 0) {
			count = value[:digits]
		}
	}
	const maxCountDigits = 4
	switch {
	case count == "0" || count == "no" || count == "without" || count == "zero" || hasAnyPrefix(rest, ": none", "=nil", "=<nil>", `":null`, ": <nil>"):
		return zeroCount
	case !isNumber(count) || len(count) > maxCountDigits || !isPlural && count != "1":
		return class &^ errorCount
	case strings.HasPrefix(word, "fail"):
		return failureWord | testFailureCount
	}
	return failureWord | errorCount
}

func getWordClass(word, previous string) wordSet {
	switch word {
	case "error", "errors", "err", "errored", "fail", "fails", "failed", "failing", "failure", "failures", "fatal", "panic", "panicked", "exception",
		"cannot", "can't", "couldn't", "unable", "abort", "aborted", "aborting", "unsuccessful", "crashed":
		return failureWord
	case "problem", "problems", "issue", "issues", "violation", "violations", "offense", "offenses", "vulnerability", "vulnerabilities":
		return errorCount | contentWord
	case "denied", "refused", "forbidden", "unauthorized", "invalid", "unexpected", "unexpectedly", "undefined", "mismatch", "mismatched", "missing", "killed",
		"deadline", "unavailable", "toomanyrequests", "segmentation", "unsupported", "unrecognized", "unresolved", "conflict", "illegal", "wrong", "incorrect",
		"incorrectly", "incompatible", "broken", "exceeded", "unreachable", "rejected", "dirty", "corrupt", "corrupted", "malformed", "expired", "insufficient",
		"eof", "econnreset", "econnrefused", "etimedout", "enotfound", "eai_again", "enoent", "eacces", "oomkilled", "evicted", "reformat", "reformatted", "refusing":
		return reasonWord | contentWord
	case "not":
		if previous == "could" || previous == "can" {
			return failureWord
		}
		return negationWord | contentWord
	case "never", "must", "didn't", "doesn't", "don't", "wasn't", "weren't", "isn't", "hasn't", "won't", "wrongly":
		return negationWord | contentWord
	case "no":
		return negationWord
	case "out", "timeout", "such", "space", "reset", "found", "exist", "installed", "supported", "match", "recognized", "permitted", "allowed", "defined", "valid",
		"formatted", "memory", "date", "sync", "many":
		if isReasonPhrase(previous, word) {
			return reasonWord | contentWord
		}
		if word == "installed" {
			return successWord | contentWord
		}
	case "expected", "expect", "expecting", "want", "wanted", "got", "assert", "asserting", "assertion", "should", "actual", "received":
		return checkWord | contentWord
	case "exit", "exited", "exiting", "exitcode", "returned", "non-zero", "elifecycle":
		return exitWord
	case "retry", "retrying", "retried", "retries", "again", "attempt", "attempts", "tries", "try", "ignoring", "ignored", "continuing", "proceeding", "falling", "non-fatal":
		return retryWord | contentWord
	case "success", "successful", "successfully", "succeeded", "passed", "pass", "ok", "done", "pulled", "downloaded", "created", "configured", "skipped", "cached":
		if previous != "not" && previous != "complete" {
			return successWord
		}
		return 0
	case "please", "hint", "help", "information", "details":
		if word == "please" || previous == "more" || previous == "for" || previous == "get" || previous == "further" {
			return adviceWord | contentWord
		}
	case "a", "an", "the", "with", "in", "of", "has", "have", "had", "was", "were", "is", "there", "some", "for", "to", "see", "above", "due", "previous", "occurred",
		"test", "tests", "job", "step", "script", "build", "process", "command", "commands", "container", "task", "tasks", "run", "result", "evaluation",
		"completed", "finished", "terminated", "stopped", "status", "code", "signal", "could", "s", "ms", "secs", "seconds", "-":
		return 0
	}
	if isDigit(word[0]) {
		return 0
	}
	return contentWord
}

// isReasonPhrase recognises the reasons of two words.
func isReasonPhrase(previous, word string) bool {
	switch word {
	case "out":
		return previous == "timed" || previous == "time"
	case "timeout":
		return previous == "i/o" || previous == "handshake" || previous == "gateway" || previous == "connection"
	case "such", "space":
		return previous == "no"
	case "reset":
		return previous == "connection"
	case "memory", "date", "sync":
		return previous == "of"
	case "many":
		return previous == "too"
	}
	return previous == "not" || strings.HasSuffix(previous, "n't")
}

// IsExceptionType reports whether name is that of an exception class.
func IsExceptionType(name string) bool {
	for _, suffix := range [...]string{"Error", "Exception", "Failure", "Timeout", "Expired"} {
		if len(name) > len(suffix) && strings.HasSuffix(name, suffix) {
			return true
		}
	}
	return false
}
