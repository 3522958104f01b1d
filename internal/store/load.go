package store

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/flakesift/flakesift/internal/ci"
)

// Query selects the jobs that started in [Since, Until). A zero field selects everything.
type Query struct {
	Repo         string
	Since, Until time.Time

	// The next two fields reduce the tests that Load returns outcomes for. Each
	// job that has a passed test still keeps one, as evidence that it has results.

	// FailedTestsOnly keeps the tests that failed in any selected job, and every
	// test of each job's latest run.
	FailedTestsOnly bool
	// SelectTest keeps the tests that it accepts, and discards the failures of the
	// others. It must be safe for concurrent use.
	SelectTest func(ci.TestID) bool
}

func (q Query) buildCondition() (string, []any) {
	since, until := int64(math.MinInt64), int64(math.MaxInt64)
	if !q.Since.IsZero() {
		since = q.Since.UnixMilli()
	}
	if !q.Until.IsZero() {
		until = q.Until.UnixMilli()
	}
	if q.Repo == "" {
		return `started >= $1 AND started < $2`, []any{since, until}
	}
	return `started >= $1 AND started < $2 AND repo = $3`, []any{since, until, normalizeRepo(q.Repo)}
}

// Load returns the selected jobs, oldest first, and all their repository's marks.
// Observations share their lists of tests, so an outcome may be ci.Absent.
func (s *Store) Load(ctx context.Context, q Query) (past *ci.Past, err error) {
	err = s.read(ctx, func(tx transaction) error {
		var selectFailure func(*ci.ObservedFailure) bool
		if q.SelectTest != nil {
			selectFailure = func(f *ci.ObservedFailure) bool { return q.SelectTest(f.Test) }
		}
		rows, err := loadRows(tx, q, selectFailure)
		if err != nil {
			return err
		}
		ids, err := q.selectTestIDs(tx, rows)
		if err != nil {
			return err
		}
		past, err = buildPast(tx, rows, ids, q.Repo)
		return err
	})
	return past, err
}

// LoadFailures returns the selected jobs, oldest first, with only the failures
// that accept returns true for, and without outcomes. accept must be safe for
// concurrent use. It sees each failure before redaction, so the caller must test again.
func (s *Store) LoadFailures(ctx context.Context, q Query, accept func(*ci.ObservedFailure) bool) (past *ci.Past, err error) {
	err = s.read(ctx, func(tx transaction) error {
		rows, err := loadRows(tx, q, accept)
		if err == nil {
			past, err = buildPast(tx, rows, nil, q.Repo)
		}
		return err
	})
	return past, err
}

func loadRows(tx transaction, q Query, selectFailure func(*ci.ObservedFailure) bool) ([]*observationRow, error) {
	condition, args := q.buildCondition()
	bodies, err := queryColumn[[]byte](tx, `SELECT body FROM flakesift_observations WHERE `+condition, args...)
	if err != nil {
		return nil, err
	}
	return decodeBodies(tx, bodies, selectFailure)
}

// buildPast completes rows with the outcomes of the tests in ids, and adds the marks of repo.
func buildPast(tx transaction, rows []*observationRow, ids idSet, repo string) (*ci.Past, error) {
	tests, err := loadCatalog(tx, ids)
	if err != nil {
		return nil, err
	}
	merged, err := loadMergedPRs(tx)
	if err != nil {
		return nil, err
	}
	merged.apply(rows...)
	marks, err := selectMarks(tx, repo)
	return &ci.Past{Observations: tests.buildObservations(rows), Marks: marks}, err
}

func (q Query) selectTestIDs(tx transaction, rows []*observationRow) (ids idSet, err error) {
	if !q.FailedTestsOnly && q.SelectTest == nil {
		return collectTestIDs(rows, outcomeCode.isPresent), nil
	}
	if q.FailedTestsOnly {
		ids = collectTestIDs(rows, outcomeCode.isFailure)
		for _, row := range findLatestRows(rows) {
			ids.addOutcomes(row.outcomes, outcomeCode.isPresent)
		}
	} else {
		err = scanNamesByID(tx, collectTestIDs(rows, outcomeCode.isPresent), func(id int64, test ci.TestID) {
			if q.SelectTest(test) {
				ids.add(id)
			}
		})
	}
	if err == nil {
		err = addClassMembers(tx, &ids, rows, nil)
	}
	for _, row := range rows {
		for r := range row.outcomes.ranges() {
			if r.code == passedCode {
				ids.add(r.start)
				break
			}
		}
	}
	return ids, err
}

func collectTestIDs(rows []*observationRow, accept func(outcomeCode) bool) (ids idSet) {
	for _, row := range rows {
		ids.addOutcomes(row.outcomes, accept)
	}
	return ids
}

// findLatestRows returns each job's latest row that has outcomes.
func findLatestRows(rows []*observationRow) map[[3]string]*observationRow {
	latest := map[[3]string]*observationRow{}
	for _, row := range rows {
		key := [3]string{row.Job.Repo, row.Job.Workflow, row.Job.Name}
		if len(row.outcomes) > 0 && (latest[key] == nil || row.Job.Started.After(latest[key].Job.Started)) {
			latest[key] = row
		}
	}
	return latest
}

// isClassFailure reports whether test stands for a whole class, as when its set-up
// fails. It never passes itself, so the class's other tests are its record.
func isClassFailure(test ci.TestID) bool {
	return test.Class != "" && (test.Name == "" || test.Name == test.Class)
}

// addClassMembers adds to ids the rows' tests whose class failed as a whole in rows or in current.
func addClassMembers(tx transaction, ids *idSet, rows []*observationRow, current []*ci.Observation) error {
	observations := slices.Clone(current)
	for _, row := range rows {
		observations = append(observations, &row.Observation)
	}
	classes := map[string]bool{}
	for _, o := range observations {
		for _, f := range o.Failures {
			if isClassFailure(f.Test) {
				classes[f.Test.Class] = true
			}
		}
	}
	if len(classes) == 0 {
		return nil
	}
	return scanNamesByID(tx, collectTestIDs(rows, outcomeCode.isPresent), func(id int64, test ci.TestID) {
		if classes[test.Class] {
			ids.add(id)
		}
	})
}
