// Package pipeline has one function per verb, from options to a document, and
// owns the I/O between them: sources, configuration, rules, history and output
// files. The command, the GitHub Action and the MCP server call it.
package pipeline

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/sirupsen/logrus"

	"github.com/flakesift/flakesift/internal/redact"
)

// Pipeline runs verbs. Every exported field but Redactor is required. Call Close after the last verb.
type Pipeline struct {
	// Stdin is read for the source "-".
	Stdin io.Reader
	// Stdout receives each verb's terminal report, or the format whose path is "-".
	Stdout io.Writer
	// Stderr receives progress, workflow commands and dry-run plans.
	Stderr io.Writer
	Getenv func(string) string
	Now    func() time.Time
	Log    logrus.FieldLogger
	// Redactor masks credentials in every output. If it is nil, credentials are
	// recognised by their form only, and not by the values of environment variables.
	Redactor *redact.Redactor

	tempDirOnce sync.Once
	tempDirPath string
	tempDirErr  error
}

// Close removes the files that the verbs downloaded.
func (p *Pipeline) Close() error {
	if p.tempDirPath == "" {
		return nil
	}
	return os.RemoveAll(p.tempDirPath)
}

// getTempDir returns the download directory, and creates it on the first call.
func (p *Pipeline) getTempDir() (string, error) {
	p.tempDirOnce.Do(func() { p.tempDirPath, p.tempDirErr = os.MkdirTemp("", "flakesift-") })
	return p.tempDirPath, p.tempDirErr
}

// clearTempDir removes the downloads so far, which bounds a backfill's disk use.
func (p *Pipeline) clearTempDir() error {
	dir, err := p.getTempDir()
	if err != nil {
		return err
	}
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		err = errors.Join(err, os.RemoveAll(filepath.Join(dir, entry.Name())))
	}
	return err
}
