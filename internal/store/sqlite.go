package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/pressly/goose/v3"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

const journalSuffix = "-journal"

// connectSQLite keeps SQLite's rollback journal. With a write-ahead log a
// history would be three files, and unreadable in a read-only directory.
func connectSQLite(path string, isWritable bool) (*sql.DB, backend, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist) && isWritable:
		err = os.MkdirAll(filepath.Dir(path), 0o777)
	case errors.Is(err, fs.ErrNotExist):
		err = ErrNoHistory
	case err == nil && !info.Mode().IsRegular():
		err = errors.New("is not a file; expected a path such as .flakesift/history.db")
	case err == nil && info.Size() == 1:
		// SQLite treats a one-byte file as empty, and would overwrite it.
		err = ErrCorrupt
	}
	if err != nil {
		return nil, backend{}, err
	}
	options := url.Values{"_busy_timeout": {strconv.FormatInt(lockTimeout.Milliseconds(), 10)}, "_txlock": {"immediate"}}
	if !isWritable {
		// With mode=ro, SQLite could not roll back a killed writer's transaction, and would refuse to read.
		options.Set("mode", "rw")
		options.Set("_pragma", "query_only(1)")
	}
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, backend{}, err
	}
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(absolute), "/"), RawQuery: options.Encode()}
	db, err := sql.Open("sqlite", address.String())
	return db, backend{
		name:                path,
		dialect:             goose.DialectSQLite3,
		tablesQuery:         `SELECT name FROM sqlite_schema WHERE type = 'table'`,
		pageCheckQuery:      `PRAGMA quick_check(1)`,
		integrityCheckQuery: `PRAGMA integrity_check(1)`,
		compactStatement:    `VACUUM`,
		cachesStatements:    true,
	}, err
}

// getSQLiteCode returns the primary result code of err, or 0 if it is not SQLite's.
func getSQLiteCode(err error) int {
	const primaryCodeMask = 0xff
	if cause, ok := errors.AsType[*sqlite.Error](err); ok {
		return cause.Code() & primaryCodeMask
	}
	return 0
}

// explainSQLiteError adds the remedy to an error of SQLite's.
func explainSQLiteError(err error) error {
	switch getSQLiteCode(err) {
	case sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB:
		return newCorruptionError("%w", err)
	case sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY:
		return fmt.Errorf("%w; check the permissions of the file and of its directory", err)
	case sqlite3.SQLITE_BUSY:
		return fmt.Errorf("%w; another process has held the lock for %s, so retry after it exits", err, lockTimeout)
	}
	return err
}

// isRollbackDenied reports whether opening path failed because a killed writer's
// journal must be rolled back, and the file or its directory is read-only.
func isRollbackDenied(path string, openErr error) bool {
	switch getSQLiteCode(openErr) {
	case sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_IOERR:
		_, err := os.Stat(path + journalSuffix)
		return err == nil
	}
	return false
}

// recoverInCopy opens a temporary copy of the database and its journal, in which SQLite can roll back.
func recoverInCopy(ctx context.Context, path string) (*Store, error) {
	directory, err := os.MkdirTemp("", "flakesift-history-")
	copyPath := filepath.Join(directory, "history.db")
	// The journal is copied first: if a writer rolls back meanwhile, the copy is still consistent.
	for _, suffix := range []string{journalSuffix, ""} {
		if err == nil {
			err = copyFile(path+suffix, copyPath+suffix)
		}
	}
	var s *Store
	if err == nil {
		s, err = openStore(ctx, copyPath, false)
	}
	if err != nil {
		err = fmt.Errorf("history %s: cannot roll back the transaction of an interrupted writer, in place or in a temporary copy: %w", path, err)
		return nil, errors.Join(err, os.RemoveAll(directory))
	}
	s.name, s.recoveryDirectory = path, directory
	return s, nil
}

func copyFile(sourcePath, targetPath string) error {
	source, err := os.Open(sourcePath)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.Create(targetPath)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close())
}
