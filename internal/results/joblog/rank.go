package joblog

import (
	"path"
	"strings"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/pattern"
)

// The ranks of logs. Below RankJobLog a file may be any program's log, and is
// used only if it ends in a build tool's or a CI system's failure.
const (
	rankDeclared = 100
	RankJobLog   = 80
	rankStepLog  = 40
	rankAnyLog   = 10
)

var (
	evidencePath = pattern.Lazy(`(?:^|/)(?:pods?|pod-?logs|containers|namespaces|nodes|host_service_logs|[^/]*(?:gather|inspect|cluster-info)[^/]*)/|` +
		`(?:^|[/_.-])(?:kubelet|journal|containerd|crio|events?|controller|manager|pod|current|previous|serial)(?:[_.-][^/]*)?$`)
	jobLogName  = pattern.Lazy(`^(?:(?:job|build|console|ci|run|pipeline|workflow)(?:[-_]?(?:log|output|text|full))?(?:[-_]\d+)?|log|logs|output|stdin|-|fail(?:ure|ed)?)$`)
	stepLogName = pattern.Lazy(`^\d+_|(?:^|[-_.])(?:job|build|console|steps?|tests?|e2e|deploy|install|make|output)(?:$|[-_.])`)
)

// LogRank says, by its name and directory, how likely a file is to be the log of
// the job or of a step. It is 0 for a file that is neither.
func LogRank(file string, job ci.Job) int {
	if job.Log != "" && file == job.Log {
		return rankDeclared
	}
	file = strings.ToLower(strings.TrimSuffix(file, ".gz"))
	ext, depth := path.Ext(file), strings.Count(file, "/")
	if ext != "" && ext != ".log" && ext != ".txt" && ext != ".out" {
		return 0
	}
	const maxDepth = 4 // Prow's artifacts/TEST/STEP/build-log.txt, inside an archive
	name := strings.TrimSuffix(path.Base(file), ext)
	switch {
	case depth > maxDepth || evidencePath().MatchString(file):
		return 0
	case depth <= 1 && jobLogName().MatchString(name) && (depth == 0 || !strings.HasPrefix(name, "log")):
		return RankJobLog + 1 - depth
	case strings.Contains(file, "tekton-logs/") || stepLogName().MatchString(name):
		return rankStepLog - depth
	case depth <= 1:
		return rankAnyLog - depth
	}
	return 0
}
