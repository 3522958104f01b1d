package main

import (
	"github.com/sirupsen/logrus"

	"github.com/flakesift/flakesift/internal/redact"
	"github.com/flakesift/flakesift/report/escape"
)

// logFormat writes each message as a line for a person. Messages quote
// untrusted text, so they are redacted and escaped.
type logFormat struct{ redactor *redact.Redactor }

func (f logFormat) Format(entry *logrus.Entry) ([]byte, error) {
	line := "flakesift: "
	if entry.Level == logrus.WarnLevel {
		line += "warning: "
	}
	line += entry.Message
	if err, ok := entry.Data[logrus.ErrorKey].(error); ok {
		line += ": " + err.Error()
	}
	return []byte(escape.Terminal(f.redactor.Text(line)) + "\n"), nil
}
