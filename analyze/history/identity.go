package history

import (
	"strings"

	"github.com/flakesift/flakesift/internal/ci"
)

// JobKey identifies a job across runs. Only runs with equal keys are comparable.
type JobKey struct {
	Repo, Workflow, Name string
}

// SameCode reports whether two jobs are known to have tested the same code.
// It does not compare their names.
func SameCode(a, b *ci.Job) bool {
	sameBase := a.Base != "" && a.Base == b.Base
	switch {
	case !isSameRepo(a.Repo, b.Repo), a.Commit != b.Commit && a.Commit != "" && b.Commit != "":
		return false
	case (a.MergesBase || b.MergesBase) && !sameBase:
		return false
	case a.Run != "" && a.Run == b.Run:
		return true
	case a.Commit == "" || b.Commit == "":
		return false
	case a.PR == 0 && b.PR == 0:
		// The commit of an indirect run is the default branch's tip, not the code that it checked out.
		return !a.Event.IsIndirect() && !b.Event.IsIndirect()
	}
	// Each run of a PR merges it into the base commit of that moment.
	return sameBase
}

func isSameRepo(a, b string) bool { return a == "" || b == "" || strings.EqualFold(a, b) }

// isBranchRun reports whether job tested a branch of the repository as it was pushed.
func isBranchRun(job *ci.Job) bool {
	switch job.Event {
	case "", ci.TriggerPush, ci.TriggerSchedule, ci.TriggerManual:
		return job.PR == 0 && !job.Fork
	}
	return false
}

// conventionalDefaultBranches are assumed, in this order, if no job names the default branch.
var conventionalDefaultBranches = []string{"main", "master", "trunk", "develop"}

// repository is what all jobs together say about the facts that one job may lack.
type repository struct {
	// name is the lower-case name that the jobs give, if they give exactly one.
	name          uniqueString
	workflows     map[string]uniqueString // by job name
	defaultBranch string
	// baseBranches are the branches that PRs target or that a schedule tests.
	baseBranches map[string]bool
	mergedPRs    map[int]bool
}

// uniqueString is the one non-empty value among those added, or empty if there are several.
type uniqueString struct {
	value     string
	ambiguous bool
}

func (u uniqueString) add(value string) uniqueString {
	switch {
	case value == "" || value == u.value || u.ambiguous:
		return u
	case u.value == "":
		return uniqueString{value: value}
	}
	return uniqueString{ambiguous: true}
}

// newRepository collects the facts of jobs, which are ordered oldest first.
func newRepository(jobs []*ci.Job) repository {
	repo := repository{workflows: map[string]uniqueString{}, baseBranches: map[string]bool{}, mergedPRs: map[int]bool{}}
	runCounts, busiest := map[string]int{}, ""
	for _, job := range jobs {
		repo.name = repo.name.add(strings.ToLower(job.Repo))
		repo.workflows[job.Name] = repo.workflows[job.Name].add(job.Workflow)
		if job.DefaultBranch != "" {
			repo.defaultBranch = job.DefaultBranch
		}
		if job.PR != 0 && job.Merged {
			repo.mergedPRs[job.PR] = true
		}
		if job.Branch == "" || job.PR == 0 && !isBranchRun(job) {
			continue
		}
		if job.PR != 0 || job.Event == ci.TriggerSchedule || job.Branch == job.DefaultBranch {
			repo.baseBranches[job.Branch] = true
		}
		if runCounts[job.Branch]++; runCounts[job.Branch] > runCounts[busiest] {
			busiest = job.Branch
		}
	}
	for _, branch := range conventionalDefaultBranches {
		if repo.defaultBranch == "" && runCounts[branch] > 0 {
			repo.defaultBranch = branch
		}
	}
	if repo.defaultBranch == "" {
		repo.defaultBranch = busiest
	}
	return repo
}

// IsBaseBranch reports whether job tested merged code: the default branch, a
// branch that PRs target, or one that a schedule tests. A job that names
// neither a PR nor a branch counts as a run of the default branch.
func (ix *Index) IsBaseBranch(job *ci.Job) bool {
	return isBranchRun(job) && (job.Branch == "" || job.Branch == ix.repo.defaultBranch || ix.repo.baseBranches[job.Branch])
}

// JobKey returns the key of job. A missing repository or workflow, as in
// history format 1, is taken from the other jobs if they name exactly one.
func (ix *Index) JobKey(job *ci.Job) JobKey {
	key := JobKey{Repo: strings.ToLower(job.Repo), Workflow: job.Workflow, Name: job.Name}
	if key.Repo == "" {
		key.Repo = ix.repo.name.value
	}
	if key.Workflow == "" {
		key.Workflow = ix.repo.workflows[job.Name].value
	}
	return key
}
