package store

import (
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/lock"
)

// connectTimeout keeps an unreachable server from delaying a CI job.
const connectTimeout = 15 * time.Second

func connectPostgres(dsn string) (*sql.DB, backend, error) {
	config, err := pgx.ParseConfig(dsn)
	// The driver's own error quotes the URL.
	if _, rest, _ := strings.Cut(dsn, "://"); err != nil || hasUnescapedAtSign(rest) || hasPasswordOption(config.Database) {
		return nil, backend{}, errors.New("cannot parse the URL, or read a file that it names: " +
			"expected postgres://user:password@host:port/database?option=value, with any @ / ? # or % in a value percent-encoded")
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = connectTimeout
	}
	migrationLocker, err := lock.NewPostgresSessionLocker(lock.WithLockTimeout(1, uint64(lockTimeout.Seconds())))
	if err != nil {
		return nil, backend{}, err
	}
	return stdlib.OpenDB(*config), backend{
		migrationLocker: migrationLocker,
		name:            DisplayName(dsn),
		dialect:         goose.DialectPostgres,
		readIsolation:   sql.LevelRepeatableRead,
		writeIsolation:  sql.LevelReadCommitted,
		tablesQuery:     `SELECT tablename FROM pg_tables WHERE schemaname = current_schema() AND tablename LIKE 'flakesift\_%'`,
		// This lock does not block readers.
		lockStatement: fmt.Sprintf(`SET LOCAL lock_timeout = %d; LOCK TABLE flakesift_observations IN SHARE ROW EXCLUSIVE MODE`, lockTimeout.Milliseconds()),
	}, nil
}
