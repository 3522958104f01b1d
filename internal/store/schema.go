package store

import (
	"context"
	"database/sql"
	"embed"
	"fmt"
	"io/fs"
	"slices"

	"github.com/pressly/goose/v3"
)

const (
	// latestSchemaVersion is the number of the last migration. Readers never
	// migrate, so every query must stay valid on every earlier schema.
	latestSchemaVersion = 2
	versionTable        = "flakesift_schema"
)

//go:embed migrations/*.sql
var migrations embed.FS

// prepareSchema verifies that the database is a history that this release can
// read and, for a writer, migrates it.
func (s *Store) prepareSchema(ctx context.Context) error {
	var version int
	readVersion := func(tx transaction) error {
		version = tx.schemaVersion
		return nil
	}
	switch err := s.read(ctx, readVersion); {
	case err != nil:
		return err
	case !s.isWritable && version == 0:
		return s.wrapError(ErrNoHistory)
	case !s.isWritable:
		return nil
	}
	// A writer must not extend a file that is corrupt in pages that it would not read.
	if err := s.read(ctx, func(tx transaction) error { return runCheck(tx, s.pageCheckQuery) }); err != nil {
		return err
	}
	for version < latestSchemaVersion {
		previous, migrationErr := version, s.migrate(ctx, latestSchemaVersion)
		if err := s.read(ctx, readVersion); err != nil {
			return err
		}
		// An error with progress means that another process applied a migration first.
		if version == previous {
			return s.wrapError(fmt.Errorf("cannot migrate from schema %d: %w", previous, migrationErr))
		}
	}
	return nil
}

// readSchemaVersion returns 0 for an empty database.
func (s *Store) readSchemaVersion(tx transaction) (version int, err error) {
	tables, err := queryColumn[string](tx, s.tablesQuery)
	switch {
	case err != nil || len(tables) == 0:
		return 0, err
	case !slices.Contains(tables, versionTable):
		return 0, ErrCorrupt
	}
	if err := tx.queryRow(`SELECT COALESCE(MAX(version_id), 0) FROM ` + versionTable).Scan(&version); err != nil {
		return 0, err
	}
	if version > latestSchemaVersion {
		return 0, fmt.Errorf("a newer flakesift wrote it (schema %d; this release reads up to %d), and it was not modified; upgrade flakesift", version, latestSchemaVersion)
	}
	return version, nil
}

// runCheck runs one of the backend's consistency checks.
func runCheck(tx transaction, query string) error {
	if query == "" {
		return nil
	}
	var result string
	if err := tx.queryRow(query).Scan(&result); err != nil || result == "ok" {
		return err
	}
	return newCorruptionError("%q", result)
}

func (s *Store) migrate(ctx context.Context, version int64) error {
	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return err
	}
	options := []goose.ProviderOption{
		goose.WithTableName(versionTable), goose.WithDisableGlobalRegistry(true),
		goose.WithGoMigrations(goose.NewGoMigration(2, &goose.GoFunc{RunTx: func(ctx context.Context, tx *sql.Tx) error {
			return migrateToFormat2(transaction{ctx: ctx, tx: tx, schemaVersion: 1}, s.lockStatement)
		}}, nil)),
	}
	if s.migrationLocker != nil {
		options = append(options, goose.WithSessionLocker(s.migrationLocker))
	}
	provider, err := goose.NewProvider(s.dialect, s.db, files, options...)
	if err != nil {
		return err
	}
	_, err = provider.UpTo(ctx, version)
	return err
}
