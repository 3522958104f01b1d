package actions

import (
	"net/url"
	"strconv"
	"strings"

	"github.com/flakesift/flakesift/internal/pattern"
)

type pageKind int

const (
	repoPage pageKind = iota
	workflowPage
	runPage
	jobPage
	pullPage
	commitPage
)

// target is the resource that a URL identifies.
type target struct {
	kind pageKind
	// repoURL is the repository's URL.
	repoURL, owner, repo string
	workflow, commit     string
	run, job             int64
	// attempt is 0 for the latest.
	attempt, pull int
}

const idPattern = `([1-9]\d{0,17})`

var (
	repoPath     = pattern.Lazy(`^/([\w-][\w.-]*)/(\.*[\w-][\w.-]*?)(?:\.git)?(/.*)?$`)
	runPath      = pattern.Lazy(`^/actions/runs/` + idPattern + `(?:/attempts/` + idPattern + `)?(?:/jobs?/` + idPattern + `)?(?:/(?:workflow|usage))?$`)
	checkPath    = pattern.Lazy(`^/runs/` + idPattern + `$`)
	pullPath     = pattern.Lazy(`^/pull/` + idPattern + `(?:/(?:files|changes|checks|commits)(?:/[0-9a-f.]+)?)?$`)
	commitPath   = pattern.Lazy(`^/commit/([0-9a-f]{40,64})(?:/checks)?$`)
	workflowPath = pattern.Lazy(`^/actions/workflows/([^/]+)$`)
)

func parseURL(ref string) (target, bool) {
	u, err := url.Parse(strings.TrimSpace(ref))
	if err != nil || u.Host == "" || u.Scheme != "https" && u.Scheme != "http" {
		return target{}, false
	}
	m := repoPath().FindStringSubmatch(strings.TrimRight(u.Path, "/"))
	if m == nil {
		return target{}, false
	}
	t := target{repoURL: u.Scheme + "://" + u.Host + "/" + m[1] + "/" + m[2], owner: m[1], repo: m[2]}
	rest := m[3]
	if m := runPath().FindStringSubmatch(rest); m != nil {
		t.kind, t.run, t.attempt, t.job = runPage, parseInteger(m[1]), int(parseInteger(m[2])), parseInteger(m[3])
	} else if m := checkPath().FindStringSubmatch(rest); m != nil {
		t.job = parseInteger(m[1]) // a job's check run has the job's id
	} else if m := pullPath().FindStringSubmatch(rest); m != nil {
		t.kind, t.pull = pullPage, int(parseInteger(m[1]))
	} else if m := commitPath().FindStringSubmatch(rest); m != nil {
		t.kind, t.commit = commitPage, m[1]
	} else if m := workflowPath().FindStringSubmatch(rest); m != nil {
		t.kind, t.workflow = workflowPage, m[1]
	} else if rest != "" && rest != "/actions" {
		return target{}, false
	}
	if t.job != 0 {
		t.kind = jobPage
	}
	return t, true
}

// parseInteger returns 0 if digits is not an integer.
func parseInteger(digits string) int64 {
	n, _ := strconv.ParseInt(digits, 10, 64)
	return n
}
