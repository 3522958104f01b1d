// Package cienv reads the facts of the running job from the environment
// variables of its CI system.
package cienv

import (
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/flakesift/flakesift/internal/ci"
)

// ReadJob returns the facts of the CI job that this process runs in. Outside
// any known CI system it returns the zero Job. It makes no network request.
func ReadJob(getenv func(string) string) (ci.Job, error) {
	for _, s := range listSystems() {
		if getenv(s.marker) == "" {
			continue
		}
		if s.read != nil {
			return s.read(getenv)
		}
		job := s.expandJob(getenv)
		if s.adjust != nil {
			s.adjust(&job, getenv)
		}
		if job.Event = parseTrigger(s.event.expand(getenv)); job.PR != 0 {
			job.Event = ci.TriggerPullRequest
		}
		return job, nil
	}
	return ci.Job{}, nil
}

// template lists alternatives separated by "|". The first whose variables are
// all set gives the value.
type template string

func (t template) expand(getenv func(string) string) string {
	for alternative := range strings.SplitSeq(string(t), "|") {
		complete := true
		value := os.Expand(alternative, func(name string) string {
			value := getenv(name)
			complete = complete && value != ""
			return value
		})
		if complete {
			return value
		}
	}
	return ""
}

func (s system) expandJob(getenv func(string) string) ci.Job {
	job := ci.Job{
		System:   s.id,
		Repo:     parseRepository(s.repo.expand(getenv)),
		Workflow: s.workflow.expand(getenv),
		Name:     s.name.expand(getenv),
		Run:      s.run.expand(getenv),
		Attempt:  max(1, parseCount(s.attempt.expand(getenv))),
		Commit:   s.commit.expand(getenv),
		Base:     s.base.expand(getenv),
		Branch:   strings.TrimPrefix(s.branch.expand(getenv), "refs/heads/"),
		PR:       parseCount(s.pr.expand(getenv)),
		Author:   s.author.expand(getenv),
		URL:      s.url.expand(getenv),

		DefaultBranch: s.defaultBranch.expand(getenv),
	}
	// A start time that does not parse stays unknown.
	job.Started, _ = time.Parse(time.RFC3339, s.started.expand(getenv))
	// A job that is green so far may still fail, so only a failure is a conclusion.
	if strings.EqualFold(s.status.expand(getenv), "failed") {
		job.Conclusion = ci.Failure
	}
	return job
}

// parseTrigger returns "" for an event that has no equivalent.
func parseTrigger(event string) ci.Trigger {
	switch strings.ToLower(event) {
	case "push", "postsubmit", "webhook", "individualci", "batchedci":
		return ci.TriggerPush
	case "schedule", "periodic":
		return ci.TriggerSchedule
	case "web", "ui", "manual":
		return ci.TriggerManual
	}
	return ""
}

// parseCount returns the number that text is or that its URL path ends in, and otherwise 0.
func parseCount(text string) int {
	count, _ := strconv.Atoi(text[strings.LastIndexByte(text, '/')+1:])
	return max(count, 0)
}

// parseRepository returns "owner/name" from that form or from a Git remote URL,
// whose host and credentials it drops.
func parseRepository(remote string) string {
	if _, rest, ok := strings.Cut(remote, "://"); ok {
		_, remote, _ = strings.Cut(rest[strings.LastIndexByte(rest, '@')+1:], "/")
	} else if _, path, ok := strings.CutLast(remote, ":"); ok {
		remote = path
	}
	return strings.TrimSuffix(strings.Trim(remote, "/"), ".git")
}
