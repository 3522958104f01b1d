package prow

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/flakesift/flakesift/internal/ci"
)

// triggers maps a Prow job's type to its event.
var triggers = map[string]ci.Trigger{
	"presubmit": ci.TriggerPullRequest, "postsubmit": ci.TriggerPush, "periodic": ci.TriggerSchedule, "batch": ci.TriggerMergeGroup,
}

// toJob returns a build's facts. A rerun is a new build, so each build is a run
// with one attempt, and history knows a rerun by its commit and base.
func (m *metadata) toJob(root location) ci.Job {
	l, inLayout := parseLayout(root)
	name := path.Base(root.String())
	if !m.found && (!inLayout || l.build == "") {
		return ci.Job{Name: name, ID: root.String()}
	}
	spec, status := m.prowJob.Spec, m.prowJob.Status
	job := ci.Job{
		System:     ci.Prow,
		Name:       cmp.Or(spec.Job, l.job, path.Base(path.Dir(root.String()))),
		ID:         cmp.Or(l.build, status.BuildID, name),
		Attempt:    1,
		Event:      triggers[spec.Type],
		Conclusion: m.getConclusion(),
		Started:    cmp.Or(parseEpoch(m.started.Timestamp), status.StartTime),
		Finished:   cmp.Or(parseEpoch(m.finished.Timestamp), status.CompletionTime),
		URL:        status.URL,
		Problems:   m.problems,
	}
	// Some deployments number each job's builds from 1.
	job.Run = job.Name + "/" + job.ID
	m.getRefs().applyTo(&job)
	job.PR = cmp.Or(job.PR, l.pr)
	// Prow does not record where a PR's branch lives.
	job.Fork = job.PR != 0 || l.pull
	if job.Conclusion == "" {
		job.Problems = append(job.Problems, ci.Problem{File: finishedFile, Lost: true,
			Message: "the build has recorded no result, so it may still be running"})
	}
	return job
}

// getRefs returns the code that the build tested.
func (m *metadata) getRefs() refs {
	spec := m.prowJob.Spec
	r := spec.Refs
	if r.Repo == "" && len(spec.ExtraRefs) > 0 {
		r = spec.ExtraRefs[0]
	}
	if r.Repo == "" {
		r = m.parseStartedRefs()
	}
	// A periodic tests whatever images and dependencies are current, so an equal
	// commit does not mean equal code. Without its type, a build may be a periodic.
	if spec.Type != "postsubmit" && len(r.Pulls) == 0 {
		r.BaseSHA = ""
	}
	return r
}

// parseStartedRefs returns the repository with the PR, or else the first by name.
func (m *metadata) parseStartedRefs() refs {
	var chosen refs
	for _, name := range slices.Sorted(maps.Keys(m.started.Repos)) {
		var r refs
		r.Org, r.Repo = path.Split(name)
		parts := strings.Split(m.started.Repos[name], ",")
		r.BaseRef, r.BaseSHA, _ = strings.Cut(parts[0], ":")
		for _, part := range parts[1:] {
			fields := append(strings.Split(part, ":"), "") // number, head, and sometimes a ref
			if number, err := strconv.Atoi(fields[0]); err == nil {
				r.Pulls = append(r.Pulls, pull{Number: number, SHA: fields[1]})
			}
		}
		if chosen.Repo == "" || len(chosen.Pulls) == 0 && len(r.Pulls) > 0 {
			chosen = r
		}
	}
	return chosen
}

func (r refs) applyTo(job *ci.Job) {
	job.Repo, job.Branch = path.Join(r.Org, r.Repo), r.BaseRef
	if len(r.Pulls) == 0 {
		job.Commit = r.BaseSHA
		return
	}
	// A batch gets its first PR's number, so that it does not count as a run of the base branch, and
	// all its heads as the commit, because no single PR has its code.
	heads := make([]string, len(r.Pulls))
	for i, p := range r.Pulls {
		heads[i] = p.SHA
	}
	job.PR, job.Author, job.Base = r.Pulls[0].Number, r.Pulls[0].Author, r.BaseSHA
	if !slices.Contains(heads, "") {
		job.Commit = strings.Join(heads, "+")
	}
}

// getConclusion returns a failure if either the pod or Prow's controller reports one.
func (m *metadata) getConclusion() ci.Conclusion {
	var pod, controller ci.Conclusion
	status := m.prowJob.Status
	// A state such as "pending" is no conclusion, and leaves these empty.
	_ = pod.UnmarshalText([]byte(m.finished.Result))
	_ = controller.UnmarshalText([]byte(status.State))
	if passed := m.finished.Passed; passed != nil && pod == "" {
		if pod = ci.Failure; *passed {
			pod = ci.Success
		}
	}
	switch {
	case controller == ci.Cancelled && strings.Contains(status.Description, "timeout"):
		return ci.TimedOut // the controller aborts a pod that runs too long
	case pod.IsFailure() || controller.IsFailure():
		return ci.Failure
	}
	return cmp.Or(pod, controller)
}

func parseEpoch(seconds int64) time.Time {
	const year3000 = 32503680000 // what lies beyond is in some other unit
	if seconds <= 0 || seconds > year3000 {
		return time.Time{}
	}
	return time.Unix(seconds, 0).UTC()
}
