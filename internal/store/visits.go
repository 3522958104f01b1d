package store

import (
	"cmp"
	"context"
	"database/sql"
	"slices"
	"strconv"
	"time"
)

// Visit records that ingest has fetched one attempt of a run.
type Visit struct {
	Ref     string    `json:"ref"`
	Repo    string    `json:"repo,omitempty"`
	Run     string    `json:"run,omitempty"`
	Attempt int       `json:"attempt,omitzero"`
	Started time.Time `json:"started"`
	// Problem says why the run could not be fetched completely. It is empty if it was.
	Problem string `json:"problem,omitempty"`
}

func (v Visit) computeChecksum() int64 {
	return computeChecksum(v.Ref, strconv.Itoa(v.Attempt), v.Repo, v.Run, strconv.FormatInt(v.Started.UnixMilli(), 10), v.Problem)
}

// putVisit returns 1 if the visit is new, or is the first complete one of its run.
func putVisit(tx transaction, v Visit) (changedCount int, err error) {
	v.Ref, v.Repo, v.Run, v.Problem = sanitizeText(v.Ref), normalizeRepo(v.Repo), sanitizeText(v.Run), sanitizeText(tx.redactor.Text(v.Problem))
	return tx.exec(`INSERT INTO flakesift_visits (ref, attempt, repo, run, started, problem, checksum) VALUES ($1, $2, $3, $4, $5, $6, $7)
		ON CONFLICT (ref, attempt) DO UPDATE SET repo = excluded.repo, run = excluded.run, started = excluded.started, problem = '', checksum = excluded.checksum
		WHERE excluded.problem = '' AND flakesift_visits.problem <> ''`,
		v.Ref, v.Attempt, v.Repo, v.Run, v.Started.UnixMilli(), v.Problem, v.computeChecksum())
}

// GetVisitStatus reports whether ingest has fetched an attempt, and whether it fetched it completely.
func (s *Store) GetVisitStatus(ctx context.Context, ref string, attempt int) (isVisited, isComplete bool, err error) {
	err = s.read(ctx, func(tx transaction) error {
		visits, err := selectVisits(tx, `ref = $1 AND attempt = $2`, sanitizeText(ref), attempt)
		isVisited = len(visits) > 0
		isComplete = isVisited && visits[0].Problem == ""
		return err
	})
	return isVisited, isComplete, err
}

// ListIncompleteVisits returns the runs that could not be fetched completely, oldest first.
func (s *Store) ListIncompleteVisits(ctx context.Context, q Query) (visits []Visit, err error) {
	err = s.read(ctx, func(tx transaction) error {
		condition, args := q.buildCondition()
		visits, err = selectVisits(tx, condition+` AND problem <> ''`, args...)
		return err
	})
	s.Redactor.Value(&visits)
	return visits, err
}

// selectVisits returns the visits that match an SQL condition, oldest first and not redacted.
func selectVisits(tx transaction, condition string, args ...any) ([]Visit, error) {
	var visits []Visit
	err := tx.forEachRow(func(rows *sql.Rows) error {
		var v Visit
		var started int64
		var checksum sql.NullInt64
		if err := rows.Scan(&v.Ref, &v.Attempt, &v.Repo, &v.Run, &started, &v.Problem, &checksum); err != nil {
			return err
		}
		v.Started = time.UnixMilli(started).UTC()
		if !tx.isChecksumValid(checksum, v.computeChecksum()) {
			return newCorruptionError("the visit of run %q does not match its checksum", v.Run)
		}
		visits = append(visits, v)
		return nil
	}, `SELECT ref, attempt, repo, run, started, problem, `+tx.getChecksumColumn()+` FROM flakesift_visits WHERE `+condition, args...)
	slices.SortFunc(visits, func(a, b Visit) int {
		return cmp.Or(a.Started.Compare(b.Started), cmp.Compare(a.Ref, b.Ref), cmp.Compare(a.Attempt, b.Attempt))
	})
	return visits, err
}
