package store

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"slices"
	"time"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/redact"
)

// Add stores observations in one transaction, and returns how many changed the
// history. An observation with the key of a stored job is merged into that job;
// if it contradicts the job, it is skipped and the error wraps ErrConflict.
func (s *Store) Add(ctx context.Context, observations ...*ci.Observation) (addedCount int, err error) {
	return s.AddWithVisits(ctx, nil, observations...)
}

// AddWithVisits is Add, and in the same transaction records the visits that produced the observations.
func (s *Store) AddWithVisits(ctx context.Context, visits []Visit, observations ...*ci.Observation) (addedCount int, err error) {
	b := newBatch(s.Redactor)
	b.visits = visits
	for _, o := range observations {
		if err := Validate(o); err != nil {
			return 0, s.wrapError(err)
		}
		r := newRecord(o)
		r.Job.Started = s.getStartTime(r.Job)
		b.addObservation(r, o)
	}
	counts, err := s.writeBatch(ctx, b)
	return counts.Jobs, err
}

// getStartTime returns when a job started, or the closest time that is known.
func (s *Store) getStartTime(job ci.Job) time.Time {
	switch {
	case !job.Started.IsZero():
		return job.Started
	case !job.Finished.IsZero():
		return job.Finished
	}
	return s.Now().UTC()
}

// batch is the content of one write transaction.
type batch struct {
	// The results of jobs have indexes in tests in place of IDs, until the batch is written.
	jobs   []jobResults
	tests  *testLookup
	visits []Visit
	marks  []ci.Mark

	redactor *cachingRedactor
	// exported is reused by addExported.
	exported ci.Observation
}

func newBatch(redactor *redact.Redactor) *batch {
	return &batch{tests: newTestLookup(), redactor: newCachingRedactor(redactor)}
}

func (b *batch) reset() {
	b.jobs, b.visits, b.marks = nil, nil, nil
	b.tests.reset()
}

// addObservation adds r with the outcomes of o. It keeps no reference to o.Tests or o.Outcomes.
func (b *batch) addObservation(r record, o *ci.Observation) {
	results, index := make([]testResult, 0, len(o.Tests)), -1
	for i, test := range o.Tests {
		if o.Outcomes[i] != ci.Absent {
			index = b.addTest(test, index+1)
			results = append(results, newTestResult(int64(index), encodeOutcome(o.Outcomes[i])))
		}
	}
	r.Failures = slices.Clone(r.Failures)
	b.redactor.redactRecord(&r)
	b.jobs = append(b.jobs, jobResults{r, results})
}

// addTest returns the index of test in b.tests. Most jobs repeat one suite in one order, so it tries expectedIndex first.
func (b *batch) addTest(test ci.TestID, expectedIndex int) int {
	if expectedIndex < len(b.tests.tests) && b.tests.tests[expectedIndex] == test {
		return expectedIndex
	}
	if index, isListed := b.tests.indexes[test]; isListed {
		return index
	}
	return b.tests.add(sanitizeTestID(ci.TestID{Class: b.redactor.redactText(test.Class), Name: b.redactor.redactor.Text(test.Name)}))
}

// writeBatch commits a batch, and returns what it changed. Conflicts do not prevent the commit.
func (s *Store) writeBatch(ctx context.Context, b *batch) (counts Counts, err error) {
	var conflicts []error
	err = s.write(ctx, func(tx transaction) (err error) {
		if counts.Jobs, conflicts, err = putObservations(tx, b); err != nil {
			return err
		}
		for i := 0; i < len(b.visits) && err == nil; i++ {
			var changedCount int
			changedCount, err = putVisit(tx, b.visits[i])
			counts.Visits += changedCount
		}
		for i := 0; i < len(b.marks) && err == nil; i++ {
			var changedCount int
			changedCount, err = putMark(tx, b.marks[i])
			counts.Marks += changedCount
		}
		return err
	})
	if err != nil {
		return Counts{}, err
	}
	return counts, errors.Join(conflicts...)
}

func putObservations(tx transaction, b *batch) (changedCount int, conflicts []error, err error) {
	if err := b.tests.resolveResults(tx, b.jobs); err != nil {
		return 0, nil, err
	}
	decoder := newBodyDecoder(tx)
	for _, job := range b.jobs {
		switch isChanged, err := putObservation(tx, decoder, job); {
		case errors.Is(err, ErrConflict):
			conflicts = append(conflicts, err)
		case err != nil:
			return 0, nil, err
		case isChanged:
			changedCount++
		}
		if job.Job.Merged {
			if err := putMergedPR(tx, job.Job.Repo, job.Job.PR); err != nil {
				return 0, nil, err
			}
		}
	}
	return changedCount, conflicts, nil
}

// putObservation stores a job, or merges it into the stored job with the same key.
func putObservation(tx transaction, decoder *bodyDecoder, job jobResults) (isChanged bool, err error) {
	storedID, stored, err := findSameJob(tx, decoder, &job.record)
	if err != nil {
		return false, err
	}
	if stored != nil {
		if job, isChanged, err = mergeJobs(jobResults{stored.toRecord(), stored.outcomes.unpack()}, job); err != nil || !isChanged {
			return false, err
		}
		if _, err := tx.exec(`DELETE FROM flakesift_observations WHERE id = $1`, storedID); err != nil {
			return false, err
		}
	}
	body, err := encodeBody(&job.record, packOutcomes(job.results))
	if err != nil {
		return false, err
	}
	j := job.Job
	_, err = tx.exec(`INSERT INTO flakesift_observations (id, repo, job, run, sha, branch, pr, started, tests, lost, body)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)`,
		job.computeID(), normalizeRepo(j.Repo), j.Name, j.Run, j.Commit, j.Branch, j.PR, j.Started.UnixMilli(), len(job.results), job.Lost, body)
	return true, err
}

// findSameJob returns the stored row of the same execution of the same job, or nil.
func findSameJob(tx transaction, decoder *bodyDecoder, r *record) (id []byte, found *observationRow, err error) {
	key := r.computeKey()
	err = tx.forEachRow(func(rows *sql.Rows) error {
		var rowID, body []byte
		if err := rows.Scan(&rowID, &body); err != nil {
			return err
		}
		row, err := decoder.decode(body)
		if err != nil {
			return err
		}
		// A run ID of GitHub Actions implies the workflow, even after that is renamed.
		isImplied := row.Job.System == ci.Actions && r.Job.System == ci.Actions && r.Job.Run != ""
		if row.Job.Workflow == r.Job.Workflow || found == nil && (isImplied || isSameWorkflow(row.Job.Workflow, r.Job.Workflow)) {
			id, found = rowID, row
		}
		return nil
	}, `SELECT id, body FROM flakesift_observations WHERE id BETWEEN $1 AND $2 ORDER BY id`, key, append(key, bytes.Repeat([]byte{0xFF}, digestSize)...))
	return id, found, err
}

// isSameWorkflow lets an unknown workflow match any.
func isSameWorkflow(a, b string) bool { return a == b || a == "" || b == "" }
