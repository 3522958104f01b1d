package store

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/hex"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/flakesift/flakesift/internal/ci"
)

// markIDSize gives IDs that are short enough to type, and distinct among millions.
const markIDSize = 6

// AddMarks stores marks, and returns them with their IDs. Each replaces an
// earlier mark on the same excerpt of the same test.
func (s *Store) AddMarks(ctx context.Context, marks ...ci.Mark) ([]ci.Mark, error) {
	marks = slices.Clone(marks)
	return marks, s.write(ctx, func(tx transaction) error {
		for i := range marks {
			m := &marks[i]
			m.ID = hex.EncodeToString(computeDigest(normalizeRepo(m.Repo), m.Test.Class, m.Test.Name, m.Excerpt)[:markIDSize])
			if err := validateMark(m); err != nil {
				return err
			}
			if _, err := tx.exec(`DELETE FROM flakesift_marks WHERE id = $1`, m.ID); err != nil {
				return err
			}
			if _, err := putMark(tx, *m); err != nil {
				return err
			}
		}
		return nil
	})
}

func validateMark(m *ci.Mark) error {
	switch {
	case m.ID == "" || len(m.ID) > maxKeyBytes:
		return fmt.Errorf(`the mark's "id" has %d bytes; expected 1 to %d`, len(m.ID), maxKeyBytes)
	case m.As != ci.Flake && m.As != ci.Regression:
		return fmt.Errorf(`the mark's "as" is %q; expected flake or regression`, m.As)
	case m.At.IsZero() || !m.Expires.After(m.At):
		return fmt.Errorf(`the mark's "at" is %s and its "expires" is %s; expected a creation time and a later expiry`, m.At.Format(time.RFC3339), m.Expires.Format(time.RFC3339))
	}
	return nil
}

// putMark returns 1 unless the same or a later mark with this ID is stored.
func putMark(tx transaction, m ci.Mark) (changedCount int, err error) {
	m.At, m.Expires = m.At.UTC(), m.Expires.UTC()
	tx.redactor.Value(&m)
	body, err := json.Marshal(m, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return 0, err
	}
	return tx.exec(`INSERT INTO flakesift_marks (id, repo, made, expires, body, checksum) VALUES ($1, $2, $3, $4, $5, $6)
		ON CONFLICT (id) DO UPDATE SET made = excluded.made, expires = excluded.expires, body = excluded.body, checksum = excluded.checksum
		WHERE excluded.made > flakesift_marks.made`,
		sanitizeText(m.ID), normalizeRepo(m.Repo), m.At.UnixMilli(), m.Expires.UnixMilli(), string(body), computeChecksum(string(body)))
}

// ListMarks returns the marks of repo, or all marks if repo is empty, oldest
// first. Expired marks are included until they are pruned.
func (s *Store) ListMarks(ctx context.Context, repo string) (marks []ci.Mark, err error) {
	err = s.read(ctx, func(tx transaction) error {
		marks, err = selectMarks(tx, repo)
		return err
	})
	return marks, err
}

type markRow struct{ id, body string }

func selectMarkRows(tx transaction) (marks []markRow, err error) {
	err = tx.forEachRow(func(rows *sql.Rows) error {
		var row markRow
		var checksum sql.NullInt64
		if err := rows.Scan(&row.id, &row.body, &checksum); err != nil {
			return err
		}
		if !tx.isChecksumValid(checksum, computeChecksum(row.body)) {
			return newCorruptionError("mark %q does not match its checksum", row.id)
		}
		marks = append(marks, row)
		return nil
	}, `SELECT id, body, `+tx.getChecksumColumn()+` FROM flakesift_marks`)
	return marks, err
}

func selectMarks(tx transaction, repo string) (marks []ci.Mark, err error) {
	rows, err := selectMarkRows(tx)
	if err != nil {
		return nil, err
	}
	for _, row := range rows {
		var m ci.Mark
		if err := json.Unmarshal([]byte(row.body), &m); err != nil {
			return nil, newCorruptionError("mark %q: %w", row.id, err)
		}
		if repo == "" || normalizeRepo(m.Repo) == normalizeRepo(repo) {
			marks = append(marks, m)
		}
	}
	tx.redactor.Value(&marks)
	slices.SortFunc(marks, func(a, b ci.Mark) int { return cmp.Or(a.At.Compare(b.At), strings.Compare(a.ID, b.ID)) })
	return marks, nil
}

// RemoveMarks removes all the marks, or none if an ID is unknown.
func (s *Store) RemoveMarks(ctx context.Context, ids ...string) error {
	return s.write(ctx, func(tx transaction) error {
		for _, id := range slices.Compact(slices.Sorted(slices.Values(ids))) {
			removedCount, err := tx.exec(`DELETE FROM flakesift_marks WHERE id = $1`, sanitizeText(id))
			if err != nil {
				return err
			}
			if removedCount == 0 {
				return fmt.Errorf("no mark has the id %q; flakesift mark list shows them", id)
			}
		}
		return nil
	})
}
