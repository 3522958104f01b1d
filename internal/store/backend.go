package store

import (
	"database/sql"
	"errors"
	"net/url"
	"strings"
	"time"

	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/lock"
)

// lockTimeout is longer than any transaction of another process, including a prune.
const lockTimeout = 2 * time.Minute

// backend is everything that differs between the two databases. An empty statement is skipped.
type backend struct {
	name    string
	dialect goose.Dialect
	// With readIsolation a reader sees one snapshot. With writeIsolation a writer
	// sees everything that was committed before it acquired the lock.
	readIsolation, writeIsolation sql.IsolationLevel
	// tablesQuery lists the tables that belong to, or would collide with, a history.
	tablesQuery string
	// lockStatement blocks other writers until the transaction ends.
	lockStatement string
	// pageCheckQuery verifies the file's structure, and integrityCheckQuery also its indexes. Both return "ok".
	pageCheckQuery, integrityCheckQuery string
	compactStatement                    string
	// migrationLocker prevents concurrent migrations where they could deadlock.
	migrationLocker lock.SessionLocker
	// cachesStatements is set if the driver would otherwise parse a statement each time that it runs.
	cachesStatements bool
}

// DisplayName returns dsn without any credential, for messages.
func DisplayName(dsn string) string {
	scheme, rest, isURL := strings.Cut(dsn, "://")
	if !isURL {
		if isMalformedURL(dsn) {
			return "..."
		}
		return dsn
	}
	address, err := url.Parse(dsn)
	if err != nil || hasUnescapedAtSign(rest) || hasPasswordOption(address.Path) {
		return scheme + "://..."
	}
	return scheme + "://" + address.Host + address.Path
}

// hasUnescapedAtSign reports whether a URL, without its scheme, has an "@" that
// does not end the user information. Part of the password would then be parsed
// as the host or the database, which the driver's errors quote.
func hasUnescapedAtSign(rest string) bool {
	userInfo, location, found := strings.Cut(rest, "@")
	return found && (strings.ContainsAny(userInfo, "/?#") || strings.Contains(location, "@"))
}

func hasPasswordOption(text string) bool { return strings.Contains(strings.ToLower(text), "password=") }

// isMalformedURL distinguishes a mistyped connection string from a file name.
func isMalformedURL(dsn string) bool {
	return hasPasswordOption(dsn) || strings.HasPrefix(dsn, "postgres:") || strings.HasPrefix(dsn, "postgresql:")
}

func connect(dsn string, isWritable bool) (*sql.DB, backend, error) {
	scheme, _, isURL := strings.Cut(dsn, "://")
	switch {
	case isURL && (scheme == "postgres" || scheme == "postgresql"):
		return connectPostgres(dsn)
	case isURL, dsn == "", isMalformedURL(dsn):
		return nil, backend{}, errors.New("invalid --history: expected a file or a postgres:// URL")
	}
	return connectSQLite(dsn, isWritable)
}
