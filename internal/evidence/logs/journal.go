package logs

import (
	"bytes"
	"time"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/evidence/internal/lex"
	"github.com/flakesift/flakesift/internal/evidence/timestamp"
)

// journalPrefix is the "Jul 20 09:54:52 host unit[12]: " of journalctl and syslog.
type journalPrefix struct {
	at         time.Time
	clock      ci.Clock
	host, unit []byte
}

// cutJournal returns line unchanged if it has no prefix. hasTimestamp says that a
// timestamp, which may have been the prefix's own, is already gone.
func cutJournal(line []byte, hasTimestamp bool) (prefix journalPrefix, content []byte) {
	at, rest, syslog := timestamp.CutSyslog(line)
	if syslog {
		prefix.clock = ci.NoYear
	} else if at, rest, _ = timestamp.Cut(line); at.IsZero() && !hasTimestamp {
		return prefix, line
	}
	// Most lines go no further: a host's name starts with a small letter or a digit.
	if !at.IsZero() && !bytes.HasPrefix(rest, []byte(" ")) || at.IsZero() && (len(rest) == 0 || rest[0] != ' ' && !lex.IsLower(rest[0]) && !lex.IsDigit(rest[0])) {
		return journalPrefix{}, line
	}
	host, rest, _ := bytes.Cut(bytes.TrimPrefix(rest, []byte{' '}), []byte{' '})
	tag, content, _ := bytes.Cut(rest, []byte{' '})
	tag, isTag := bytes.CutSuffix(tag, []byte{':'})
	unit, pid, _ := bytes.Cut(tag, []byte{'['})
	// Behind an ordinary timestamp, "ERROR main: ..." must stay a message.
	hasPID := len(pid) > 1 && lex.ParseDigits(pid, 0, len(pid)-1) >= 0
	if !isTag || len(host) == 0 || len(unit) == 0 ||
		!syslog && (!hasPID && string(unit) != "kernel" || !lex.IsLower(host[0]) && !lex.IsDigit(host[0])) {
		return journalPrefix{}, line
	}
	prefix.at, prefix.host, prefix.unit = at, host, unit
	return prefix, content
}
