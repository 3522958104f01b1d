// Package store persists observations of jobs, marks, and the runs that ingest
// has visited, in SQLite or PostgreSQL. Every release reads, without loss,
// whatever an earlier release stored or exported.
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/flakesift/flakesift/internal/redact"
)

// The errors that callers test for with errors.Is.
var (
	// ErrNoHistory means that nothing has been stored at the address.
	ErrNoHistory = errors.New("no history has been stored here; run flakesift ingest first")
	// ErrCorrupt means that the database is not a valid history. One from a newer release is not corrupt.
	ErrCorrupt = errors.New("corrupt, or not a flakesift history, and was not modified; restore a backup, or move it away and ingest again")
	// ErrConflict means that a job was not stored because it contradicts the
	// stored job with the same key. The other jobs of the call were stored.
	ErrConflict = errors.New("set --attempt if it is a rerun, or another --job if it is another shard or configuration")
)

// Store is an open history. Any number of processes may use one history at once.
type Store struct {
	// Now supplies the start time of jobs that have none, and expires marks.
	Now func() time.Time
	// Redactor is applied to all text that is written or read. Nil masks credentials by form and context only.
	Redactor *redact.Redactor

	backend
	db         *sql.DB
	isWritable bool
	// recoveryDirectory holds a private copy of the database, if one was needed; see recoverInCopy.
	recoveryDirectory string
}

// Open opens the history in a file or at a postgres:// URL for writing, and
// creates or migrates it as needed.
func Open(ctx context.Context, dsn string) (*Store, error) {
	return openStore(ctx, dsn, true)
}

// OpenReadOnly opens an existing history, of any format, without modifying it.
func OpenReadOnly(ctx context.Context, dsn string) (*Store, error) {
	s, err := openStore(ctx, dsn, false)
	if isRollbackDenied(dsn, err) {
		return recoverInCopy(ctx, dsn)
	}
	return s, err
}

// OpenExisting is Open, but returns ErrNoHistory instead of creating a history.
func OpenExisting(ctx context.Context, dsn string) (*Store, error) {
	probe, err := OpenReadOnly(ctx, dsn)
	if err == nil {
		err = probe.Close()
	}
	if err != nil {
		return nil, err
	}
	return Open(ctx, dsn)
}

func openStore(ctx context.Context, dsn string, isWritable bool) (*Store, error) {
	db, backend, err := connect(dsn, isWritable)
	if err != nil {
		return nil, fmt.Errorf("history %s: %w", DisplayName(dsn), err)
	}
	s := &Store{Now: time.Now, backend: backend, db: db, isWritable: isWritable}
	if err := s.prepareSchema(ctx); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return s, nil
}

// Close releases the store. Every write is already committed.
func (s *Store) Close() error {
	err := s.db.Close()
	if s.recoveryDirectory != "" {
		err = errors.Join(err, os.RemoveAll(s.recoveryDirectory))
	}
	return err
}

// wrapError prefixes err with the history's name.
func (s *Store) wrapError(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("history %s: %w", s.name, explainSQLiteError(err))
}

// newCorruptionError returns ErrCorrupt with a detail.
func newCorruptionError(format string, args ...any) error {
	return fmt.Errorf("%w (%w)", ErrCorrupt, fmt.Errorf(format, args...))
}
