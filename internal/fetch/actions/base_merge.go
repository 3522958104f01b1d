package actions

import (
	"context"
	"slices"
	"time"

	"github.com/google/go-github/v93/github"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/ghclient"
	"github.com/flakesift/flakesift/internal/pattern"
)

// mergeDuration is the time allowed between a merge's log line and its fetch,
// which follows if the line is the echo of the step's script.
const mergeDuration = 2 * time.Minute

var (
	mergeCommand = pattern.Lazy(`^[^#]*\bgit (?:-[cC] \S+ )*(?:merge|rebase|pull)(?:\s|$)`)
	mergeOutput  = pattern.Lazy(`^(?:Merge made by the|Successfully rebased and updated)`)
	// fetchOutput matches git's report of a remote branch that moved.
	fetchOutput = pattern.Lazy(`^\s+[0-9a-f]{7,}\.\.([0-9a-f]{7,})\s+(\S+)\s+-> `)
)

// pushList is the latest pushes to a branch, newest first, as of listedAt.
type pushList struct {
	pushes   []*github.RepositoryActivity
	listedAt time.Time
}

// addBaseMerge sets MergesBase and Base on a PR's job whose log shows a merge. Base
// is the base branch's tip at the time of the merge, and stays empty if that is uncertain.
func (r *repo) addBaseMerge(ctx context.Context, job *ci.Job, e *execution) error {
	if !job.Event.IsPullRequest() || e.log == nil || !e.log.hasMerge {
		return nil
	}
	job.MergesBase = true
	mergeEnd := e.log.mergeTime.Add(mergeDuration)
	list, isCached := r.pushes.load(job.Branch)
	if !isCached || list.listedAt.Before(mergeEnd) {
		pushes, _, err := r.client.Repositories.ListRepositoryActivities(ctx, r.owner, r.name,
			&github.ListRepositoryActivityOptions{Ref: "refs/heads/" + job.Branch, PerPage: ghclient.PageSize})
		if isFatal(ctx, err) {
			return err
		}
		list = pushList{pushes, time.Now()}
		r.pushes.put(job.Branch, list)
	}
	latest := slices.IndexFunc(list.pushes, func(push *github.RepositoryActivity) bool { return push.GetTimestamp().Before(mergeEnd) })
	// After a push during the job, the merge may have used either tip.
	if latest >= 0 && list.pushes[latest].GetTimestamp().Before(job.Started) {
		job.Base = list.pushes[latest].After
	} else {
		job.Base = e.log.fetchedTips[job.Branch]
	}
	return nil
}

// summarizePassedReruns reads the logs of the passed jobs that had failed in an
// earlier attempt. Whether they confirm a flake depends on the base that they merged.
func (r *repo) summarizePassedReruns(ctx context.Context, all, selected []*execution) error {
	for _, e := range selected {
		hadFailed := slices.ContainsFunc(all, func(earlier *execution) bool {
			return earlier.GetName() == e.GetName() && earlier.getAttempt() < e.getAttempt() && earlier.isFailed()
		})
		if e.conclusion == ci.Success && hadFailed {
			if err := r.summarizeLog(ctx, e); isFatal(ctx, err) {
				return err
			}
		}
	}
	return nil
}
