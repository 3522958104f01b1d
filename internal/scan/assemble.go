package scan

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/evidence/kube"
	"github.com/flakesift/flakesift/internal/results"
	"github.com/flakesift/flakesift/internal/results/joblog"
	"github.com/flakesift/flakesift/internal/results/merge"
	"github.com/flakesift/flakesift/rules"
)

// jobFiles is the part of a sourceScan that belongs to one job.
type jobFiles struct {
	facts   ci.Job
	files   []*fileScan
	tails   []joblog.Tail
	samples [][]*MatchedRecord // by rule index
	unusual []*MatchedRecord
}

// buildJobs divides the files among the source's jobs. Those that belong to no task
// and no packed manifest form the last job, unless there are others and they hold no results.
func (s *sourceScan) buildJobs() []*Job {
	tasks, unassigned := ci.SplitTasks(s.source, s.files, func(file *fileScan) string { return file.name })
	if s.source.Tasks == nil {
		tasks, unassigned = splitByManifest(unassigned, s.source.Job)
	}
	var parts []*jobFiles
	for _, task := range tasks {
		// A loss that belongs to no task, such as the end of an archive, may affect every task.
		task.Job.Problems = slices.Concat(task.Job.Problems, listProblems(unassigned))
		parts = append(parts, &jobFiles{facts: task.Job, files: task.Files})
	}
	parts = append(parts, &jobFiles{facts: s.source.Job, files: unassigned})
	s.distributeSamples(parts)
	var jobs []*Job
	for i, part := range parts {
		if job := part.buildJob(s.matcher.rules); i < len(tasks) || len(tasks) == 0 || job.hasResults() {
			jobs = append(jobs, job)
		}
	}
	return jobs
}

func (j *Job) hasResults() bool { return len(j.Tests)+j.OmittedPassCount+len(j.JobFailures) > 0 }

// distributeSamples gives each record and log tail to the job that has its file.
func (s *sourceScan) distributeSamples(parts []*jobFiles) {
	byFile := map[string]*jobFiles{}
	for _, part := range parts {
		part.samples = make([][]*MatchedRecord, len(s.samples))
		for _, file := range part.files {
			byFile[file.name] = part
		}
	}
	// A record's file may be one that another file quotes.
	getPart := func(file string) *jobFiles { return cmp.Or(byFile[file], parts[len(parts)-1]) }
	for _, tail := range s.tails.kept {
		part := getPart(tail.File)
		part.tails = append(part.tails, *tail)
	}
	parseCaptures(s.samples)
	extras := s.strata.listExtras(s.samples)
	for i := range s.samples {
		for _, record := range slices.Concat(s.samples[i].records, extras[i]) {
			part := getPart(record.File)
			part.samples[i] = append(part.samples[i], record)
		}
	}
	for _, record := range s.unusual.records {
		part := getPart(record.File)
		part.unusual = append(part.unusual, record)
	}
}

// splitByManifest gives each file to the job of the nearest manifest above it.
func splitByManifest(files []*fileScan, defaults ci.Job) (tasks []ci.Task[*fileScan], unassigned []*fileScan) {
	indexByDirectory := map[string]int{}
	for _, file := range files {
		if file.manifest == nil {
			continue
		}
		directory, facts := path.Dir(file.name), *file.manifest
		facts.Name = cmp.Or(facts.Name, path.Base(directory))
		if facts.Log != "" {
			facts.Log = path.Join(directory, facts.Log)
		}
		if _, isDuplicate := indexByDirectory[directory]; !isDuplicate {
			indexByDirectory[directory], tasks = len(tasks), append(tasks, ci.Task[*fileScan]{Job: facts.WithDefaults(defaults)})
		}
	}
	for _, file := range files {
		if index, found := findByAncestor(indexByDirectory, file.name); found {
			tasks[index].Files = append(tasks[index].Files, file)
		} else {
			unassigned = append(unassigned, file)
		}
	}
	return tasks, unassigned
}

// findByAncestor returns the entry of the deepest directory above a file.
func findByAncestor[T any](byDirectory map[string]T, file string) (value T, found bool) {
	for ; !found && len(byDirectory) > 0 && file != path.Dir(file); file = path.Dir(file) {
		value, found = byDirectory[path.Dir(file)]
	}
	return value, found
}

func listProblems(files []*fileScan) []ci.Problem {
	var problems []ci.Problem
	for _, file := range files {
		problems = append(problems, file.problems...)
	}
	return problems
}

func (j *jobFiles) buildJob(allRules []*rules.Rule) *Job {
	var (
		reports     []*results.Report
		inventories []*kube.Inventory
	)
	for _, file := range j.files {
		if inventories = append(inventories, &file.inventory); file.report != nil {
			reports = append(reports, file.report)
		}
	}
	job := &Job{Facts: j.facts, Summary: merge.Merge(j.facts, reports, j.tails), Objects: kube.MergeInventories(inventories)}
	job.Problems = deduplicateProblems(slices.Concat(j.facts.Problems, job.Problems, listProblems(j.files), j.listDroppedVetoes(job)))
	dates := j.findDates(job)
	job.Unusual = normalizeRecords(j.unusual, dates)
	if dates != (ci.Window{}) {
		job.Findings = j.buildFindings(allRules, dates)
		return job
	}
	// With no date anywhere, a day of any leap year puts the records in order. It is not shown.
	job.Findings = j.buildFindings(allRules, ci.Window{}.Including(time.Date(2000, 7, 1, 12, 0, 0, 0, time.UTC)))
	for _, finding := range job.Findings {
		for _, record := range finding.MatchedRecords {
			record.Time, record.First = time.Time{}, time.Time{}
		}
	}
	return job
}

// listDroppedVetoes returns a loss if the job has a failure that dropped evidence could have explained.
func (j *jobFiles) listDroppedVetoes(job *Job) []ci.Problem {
	if len(job.JobFailures)+results.CountFailed(job.Tests) == 0 || !slices.ContainsFunc(j.files, func(file *fileScan) bool { return file.droppedVeto.Load() }) {
		return nil
	}
	message := fmt.Sprintf("evidence of regressions or object states exceeds the limit of %d objects and minutes; some of it was dropped", maxStrata)
	return []ci.Problem{{File: "the evidence", Message: message, Lost: true}}
}

// deduplicateProblems sorts problems by file, and merges those with the same message.
func deduplicateProblems(problems []ci.Problem) []ci.Problem {
	slices.SortStableFunc(problems, func(a, b ci.Problem) int {
		return cmp.Or(strings.Compare(a.File, b.File), strings.Compare(a.Message, b.Message))
	})
	var distinct []ci.Problem
	for _, problem := range problems {
		if last := len(distinct) - 1; last >= 0 && distinct[last].File == problem.File && distinct[last].Message == problem.Message {
			distinct[last].Lost = distinct[last].Lost || problem.Lost
		} else {
			distinct = append(distinct, problem)
		}
	}
	return distinct
}

// findDates returns the window from which records take a missing year or date: the
// job's own, or else that of its failures, or else that of its dated records.
func (j *jobFiles) findDates(job *Job) ci.Window {
	window := j.facts.Window()
	if !window.Start.IsZero() || !window.End.IsZero() {
		return window
	}
	for i := range job.Tests {
		if detail := job.Tests[i].FailureDetail; detail != nil {
			window = window.Including(detail.Window.Start).Including(detail.Window.End)
		}
	}
	for _, failure := range job.JobFailures {
		window = window.Including(failure.Window.Start).Including(failure.Window.End)
	}
	if window.IsKnown() {
		return window
	}
	for _, records := range j.samples {
		for _, record := range records {
			if record.Clock == ci.Exact || record.Clock == ci.Rounded {
				window = window.Including(record.Time)
			}
		}
	}
	return window
}
