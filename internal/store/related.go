package store

import (
	"context"
	"database/sql"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/flakesift/flakesift/internal/ci"
)

// How many of the latest jobs LoadRelated reads, so that its cost does not grow with the history.
const (
	// maxRepoJobs, of any name, include the recent failures of sibling jobs.
	maxRepoJobs = 2500
	// maxSameJobs include three occurrences of a failure with a rate of 1%.
	maxSameJobs = 300
	// maxBranchJobs keep the base branch in the result where PR runs outnumber its runs.
	maxBranchJobs = 100
	// maxPRJobs include several pushes to a PR with a large matrix.
	maxPRJobs = 200
	// maxSameCodeJobs include several attempts of a run with GitHub's largest matrix.
	maxSameCodeJobs = 2000
	// maxRepoBytes limits maxRepoJobs further where jobs have very many failures.
	maxRepoBytes = 32 << 20
)

// LoadRelated returns the history that is relevant to the current jobs: their
// repository's latest jobs within lookback before they started, every execution
// of their runs and commits, and the unexpired marks. It has every failure of
// those jobs, but outcomes only for the tests that failed in any job, and for
// the members of a class that failed as a whole. An outcome may be ci.Absent.
func (s *Store) LoadRelated(ctx context.Context, current []*ci.Observation, lookback time.Duration) (past *ci.Past, err error) {
	collector := rowCollector{byID: map[string]*observationRow{}}
	for _, o := range current {
		// Only its key identifies the stored copy of a job that has no run ID, so it is excluded here.
		if r := newRecord(o); r.Content != "" {
			collector.byID[string(r.computeKey())], collector.byID[string(r.computeID())] = nil, nil
		}
	}
	var jobs []ci.Job
	err = s.read(ctx, func(tx transaction) error {
		if jobs, err = s.resolveRepos(tx, current); err != nil {
			return err
		}
		for _, selection := range listSelections(jobs, lookback) {
			if err := collector.collect(tx, selection); err != nil {
				return err
			}
		}
		ids, err := selectFailedTestIDs(tx, current, collector.rows)
		if err == nil {
			past, err = buildPast(tx, collector.rows, ids, "")
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	now := s.Now()
	past.Marks = slices.DeleteFunc(past.Marks, func(m ci.Mark) bool {
		return !m.Expires.After(now) || !slices.ContainsFunc(jobs, func(j ci.Job) bool { return j.Repo == normalizeRepo(m.Repo) })
	})
	return past, nil
}

// resolveRepos returns the jobs in start order, once for each value of the repo
// column that holds their history. If there is only one repository, a job or a
// row without a repository belongs to it.
func (s *Store) resolveRepos(tx transaction, current []*ci.Observation) ([]ci.Job, error) {
	onlyRepo, hasMultiple, err := findOnlyRepo(tx)
	var jobs []ci.Job
	for _, o := range current {
		j := o.Job
		j.Started, j.Repo = s.getStartTime(j), normalizeRepo(j.Repo)
		jobs = append(jobs, j)
		switch {
		case hasMultiple || j.Repo == "" && onlyRepo == "":
			continue
		case j.Repo == "":
			j.Repo = onlyRepo
		case j.Repo == onlyRepo || onlyRepo == "":
			j.Repo = ""
		default:
			continue
		}
		jobs = append(jobs, j)
	}
	slices.SortFunc(jobs, func(a, b ci.Job) int { return a.Started.Compare(b.Started) })
	return jobs, err
}

// findOnlyRepo returns the normalized repository of the stored jobs, unless they have several.
func findOnlyRepo(tx transaction) (repo string, hasMultiple bool, err error) {
	var first, last sql.NullString
	err = tx.queryRow(`SELECT (SELECT MIN(repo) FROM flakesift_observations WHERE repo > ''), (SELECT MAX(repo) FROM flakesift_observations)`).Scan(&first, &last)
	return first.String, first.String != last.String, err
}

// scope is one kind of related job.
type scope struct {
	repo string
	// condition is SQL that uses the non-nil args as $4 and $5.
	condition string
	args      [2]any
	// workflow, if set, means that only its jobs count towards limit.
	workflow string
	limit    int
}

// selection is the latest jobs of a scope that started in [since, until].
type selection struct {
	scope
	since, until int64
}

func listSelections(jobs []ci.Job, lookback time.Duration) []selection {
	// Jobs that started within this interval of each other share their selections.
	const sharingInterval = 24 * time.Hour
	var selections []selection
	latest := map[scope]int{}
	add := func(s scope, since, until int64) {
		if i, ok := latest[s]; ok && since <= selections[i].since+sharingInterval.Milliseconds() {
			selections[i].until = until
			return
		}
		latest[s], selections = len(selections), append(selections, selection{s, since, until})
	}
	for _, j := range jobs {
		since, until, name := j.Started.Add(-lookback).UnixMilli(), j.Started.UnixMilli(), sanitizeText(j.Name)
		add(scope{repo: j.Repo, limit: maxRepoJobs}, since, until)
		add(scope{j.Repo, ` AND job = $4`, [2]any{name}, j.Workflow, maxSameJobs}, since, until)
		for _, branch := range []string{j.Branch, j.DefaultBranch} {
			if branch != "" {
				add(scope{j.Repo, ` AND job = $4 AND branch = $5 AND pr = 0`, [2]any{name, sanitizeText(branch)}, j.Workflow, maxBranchJobs}, since, until)
			}
		}
		if j.PR != 0 {
			add(scope{j.Repo, ` AND pr = $4`, [2]any{j.PR}, "", maxPRJobs}, since, until)
		}
		if j.Run != "" {
			add(scope{j.Repo, ` AND run = $4`, [2]any{sanitizeText(j.Run)}, "", maxSameCodeJobs}, math.MinInt64, math.MaxInt64)
		}
		if j.Commit != "" {
			add(scope{j.Repo, ` AND sha = $4`, [2]any{sanitizeText(j.Commit)}, "", maxSameCodeJobs}, math.MinInt64, math.MaxInt64)
		}
	}
	return selections
}

// rowCollector accumulates the union of selections.
type rowCollector struct {
	// byID has the rows, and nil for the IDs that are excluded.
	byID map[string]*observationRow
	rows []*observationRow
}

func (c *rowCollector) collect(tx transaction, s selection) error {
	ids, err := c.fetchRows(tx, s)
	if err != nil || len(ids) < s.limit || s.limit == maxRepoJobs {
		return err
	}
	// The workflow is not a column. If another workflow's job of the same name used up the limit, read further back.
	if slices.ContainsFunc(ids, func(id string) bool { return c.byID[id] != nil && !isSameWorkflow(c.byID[id].Job.Workflow, s.workflow) }) {
		s.limit = maxRepoJobs
		_, err = c.fetchRows(tx, s)
	}
	return err
}

// fetchRows adds the selected rows that are new, and returns the IDs of all selected rows.
func (c *rowCollector) fetchRows(tx transaction, s selection) (ids []string, err error) {
	args := append([]any{s.repo, s.since, s.until}, slices.DeleteFunc(s.args[:], func(arg any) bool { return arg == nil })...)
	var newIDs []string
	var bodies [][]byte
	byteCount := 0
	err = tx.forEachRow(func(rows *sql.Rows) error {
		var id, body sql.RawBytes
		if err := rows.Scan(&id, &body); err != nil {
			return err
		}
		ids = append(ids, string(id))
		if _, isKnown := c.byID[string(id)]; !isKnown && (s.condition != "" || byteCount <= maxRepoBytes) {
			newIDs, bodies = append(newIDs, ids[len(ids)-1]), append(bodies, slices.Clone(body))
			byteCount += getDecompressedSize(body)
		}
		return nil
	}, fmt.Sprintf(`SELECT id, body FROM flakesift_observations WHERE repo = $1 AND started BETWEEN $2 AND $3%s ORDER BY started DESC LIMIT %d`,
		s.condition, s.limit), args...)
	if err != nil {
		return nil, err
	}
	rows, err := decodeBodies(tx, bodies, nil)
	for i, row := range rows {
		c.byID[newIDs[i]] = row
	}
	c.rows = append(c.rows, rows...)
	return ids, err
}

// selectFailedTestIDs returns the stored tests that failed in current or in rows.
func selectFailedTestIDs(tx transaction, current []*ci.Observation, rows []*observationRow) (idSet, error) {
	failed := newTestLookup()
	for _, o := range current {
		for i, outcome := range o.Outcomes {
			if encodeOutcome(outcome).isFailure() {
				failed.add(sanitizeTestID(o.Tests[i]))
			}
		}
	}
	if err := failed.findIDs(tx); err != nil {
		return nil, err
	}
	ids := collectTestIDs(rows, outcomeCode.isFailure)
	for _, id := range failed.ids {
		if id != unknownID {
			ids.add(id)
		}
	}
	err := addClassMembers(tx, &ids, rows, current)
	return ids, err
}
