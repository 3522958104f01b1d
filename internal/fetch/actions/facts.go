package actions

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/google/go-github/v93/github"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/ghclient"
	"github.com/flakesift/flakesift/internal/pattern"
)

func getTrigger(run *run) ci.Trigger { return ci.Trigger(run.GetEvent()) }

var queueBranch = pattern.Lazy(`^gh-readonly-queue/(.+)/pr-(\d+)-([0-9a-f]+)$`)

// newRunFacts returns the facts in the run object. On a PR, Base stays empty: no field records the
// commit that the run was merged with.
func newRunFacts(run *github.WorkflowRun) ci.Job {
	job := ci.Job{
		System: ci.Actions, Repo: run.GetRepository().GetFullName(), Workflow: run.GetName(),
		Event: getTrigger(run), DefaultBranch: run.GetRepository().GetDefaultBranch(),
		Run: strconv.FormatInt(run.GetID(), 10), Attempt: max(run.GetRunAttempt(), 1), URL: run.GetHTMLURL(),
		Commit: run.GetHeadSHA(), Branch: run.GetHeadBranch(), Author: run.GetActor().GetLogin(), Started: run.GetRunStartedAt().Time,
	}
	switch queued := queueBranch().FindStringSubmatch(job.Branch); {
	case queued != nil && run.GetEvent() == "merge_group":
		job.Branch, job.PR, job.Base = queued[1], int(parseInteger(queued[2])), queued[3]
	case getTrigger(run).IsIndirect():
		job.Commit, job.Branch = "", ""
	case getTrigger(run).IsPullRequest():
		// A deleted fork has no name. Until the PR is known, the branch is qualified with its owner, so
		// that a fork's "main" is not taken for this repository's.
		job.Fork = !strings.EqualFold(run.GetHeadRepository().GetFullName(), job.Repo)
		job.Branch = getHeadLabel(run)
		own := filter(run.PullRequests, func(p *github.PullRequest) bool {
			return p.GetBase().GetRepo().GetID() == run.GetRepository().GetID()
		})
		if len(own) == 1 && !job.Fork {
			job.PR, job.Branch = own[0].GetNumber(), own[0].GetBase().GetRef()
		}
	}
	return job
}

func getHeadLabel(run *github.WorkflowRun) string {
	owner, _, _ := strings.Cut(run.GetHeadRepository().GetFullName(), "/")
	return owner + ":" + run.GetHeadBranch()
}

// withPull returns job with the facts of its PR.
func withPull(job ci.Job, pull *github.PullRequest) ci.Job {
	job.PR, job.Branch, job.Author = pull.GetNumber(), pull.GetBase().GetRef(), cmp.Or(pull.GetUser().GetLogin(), job.Author)
	job.DefaultBranch, job.Merged = cmp.Or(job.DefaultBranch, pull.GetBase().GetRepo().GetDefaultBranch()), pull.MergedAt != nil
	job.AuthorHasWriteAccess = isMaintainerAssociation(pull.GetAuthorAssociation())
	return job
}

func isMaintainerAssociation(association string) bool {
	return association == "OWNER" || association == "MEMBER" || association == "COLLABORATOR"
}

func isFromFork(pull *github.PullRequest) bool {
	return !strings.EqualFold(pull.GetHead().GetRepo().GetFullName(), pull.GetBase().GetRepo().GetFullName())
}

// getRunFacts returns the facts that all jobs of a run share. A PR that cannot be read becomes a
// problem of each job. withFiles also lists the PR's changed files.
func (r *repo) getRunFacts(ctx context.Context, run *run, pull *github.PullRequest, withFiles bool) (ci.Job, error) {
	job := newRunFacts(run)
	job.Repo = cmp.Or(job.Repo, r.owner+"/"+r.name)
	var err error
	if pull == nil {
		pull, err = r.findPullOfRun(ctx, run, job.PR)
	}
	if pull != nil {
		job = withPull(job, pull)
		if withFiles {
			job.Changed, err = r.listChangedFiles(ctx, pull)
		}
	}
	if isFatal(ctx, err) {
		return job, err
	}
	if err != nil {
		job.Problems = []ci.Problem{{File: "pull request", Message: err.Error()}}
	}
	err = r.addRepositoryFacts(ctx, &job, run.GetPath())
	return job, err
}

// findPullOfRun returns the PR that a run tested, or nil. known is its number if the run has one,
// or 0.
func (r *repo) findPullOfRun(ctx context.Context, run *run, known int) (*github.PullRequest, error) {
	switch {
	case run.GetEvent() == "merge_group" && known != 0:
		return r.getPull(ctx, known)
	case !getTrigger(run).IsPullRequest():
		return nil, nil
	case run.HeadRepository == nil:
		return r.findPullByCommit(ctx, run.GetHeadSHA(), "all")
	}
	label := getHeadLabel(run)
	pulls, err := r.pullsByHead.get(label, func() ([]*github.PullRequest, error) {
		pulls, _, err := r.client.PullRequests.List(ctx, r.owner, r.name, &github.PullRequestListOptions{
			Head: label, State: "all", PerPage: ghclient.PageSize,
		})
		return pulls, r.client.Explain(err, ghclient.ReadPulls)
	})
	// A branch's name is reused, so the PR is one that was open when the run began.
	began := run.GetCreatedAt().Time
	open := filter(pulls, func(p *github.PullRequest) bool {
		return containsTime(ci.Window{Start: cmp.Or(p.GetCreatedAt().Time, began), End: p.GetClosedAt().Time}, began)
	})
	atCommit := func(p *github.PullRequest) bool { return p.GetHead().GetSHA() == run.GetHeadSHA() }
	if found := slices.Concat(filter(open, atCommit), open, filter(pulls, atCommit)); len(found) > 0 {
		return found[0], nil
	}
	return nil, err
}

func (r *repo) getPull(ctx context.Context, number int) (*github.PullRequest, error) {
	pull, _, err := r.client.PullRequests.Get(ctx, r.owner, r.name, number)
	return pull, r.client.Explain(err, ghclient.ReadPulls)
}

// maxSearchedPulls limits a search through the most recently updated PRs.
const maxSearchedPulls = 3 * ghclient.PageSize

// findPullByCommit returns the PR whose head is commit, or nil. GitHub's lookup by commit finds
// nothing for forks, so this searches the list of PRs.
func (r *repo) findPullByCommit(ctx context.Context, commit, state string) (*github.PullRequest, error) {
	seen := 0
	for pull, err := range r.listRecentPulls(ctx, state) {
		if err != nil || pull.GetHead().GetSHA() == commit {
			return pull, r.client.Explain(err, ghclient.ReadPulls)
		}
		if seen++; seen == maxSearchedPulls {
			break
		}
	}
	return nil, nil
}

// listChangedFiles lists what the PR changes now, which may be more than an older run saw.
func (r *repo) listChangedFiles(ctx context.Context, pull *github.PullRequest) ([]string, error) {
	return r.changedFiles.get(fmt.Sprint(pull.GetNumber(), pull.GetHead().GetSHA()), func() ([]string, error) {
		files, err := r.client.Collect(r.client.PullRequests.ListFilesIter(ctx, r.owner, r.name, pull.GetNumber(), ghclient.FullPages()), ghclient.ReadPulls)
		var names []string
		for _, file := range files {
			names = append(names, file.GetFilename())
		}
		return names, err
	})
}

// ListMergedPulls implements fetch.MergeLister, at one request for each 100 closed PRs.
func (f *Fetcher) ListMergedPulls(ctx context.Context, ref string, since time.Time) (repo string, numbers []int, err error) {
	r, _, err := f.openRepo(ref)
	if err != nil {
		return "", nil, err
	}
	repo, count := r.owner+"/"+r.name, 0
	for pull, err := range r.listRecentPulls(ctx, "closed") {
		if err != nil || pull.GetUpdatedAt().Before(since) {
			return repo, numbers, r.client.Explain(err, ghclient.ReadPulls)
		}
		if pull.MergedAt != nil {
			numbers = append(numbers, pull.GetNumber())
		}
		if count++; count == maxSearchedPulls {
			break
		}
	}
	return repo, numbers, nil
}

func (r *repo) listRecentPulls(ctx context.Context, state string) iter.Seq2[*github.PullRequest, error] {
	return r.client.PullRequests.ListIter(ctx, r.owner, r.name, &github.PullRequestListOptions{State: state, Sort: "updated", Direction: "desc", PerPage: ghclient.PageSize})
}
