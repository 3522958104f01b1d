package github

import (
	"io/fs"
	"path"
	"strings"

	"github.com/flakesift/flakesift/analyze"
	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/report"
	"github.com/flakesift/flakesift/report/escape"
)

// maxMessageLength keeps two lines within the 4,096 characters that the runner shows.
const maxMessageLength = 1000

// annotation marks the line of the repository at which a test failed.
type annotation struct {
	ci.Location
	isError        bool
	title, message string
}

// listAnnotations returns at most limit annotations, one for each location, most severe first.
func listAnnotations(r *analyze.Report, limit int) []annotation {
	var list []annotation
	seen := map[ci.Location]bool{}
	for i := range r.Causes {
		for _, position := range r.Causes[i].Failures {
			job, f := r.At(position)
			at := ci.Location{File: getRepositoryPath(job, f), Line: max(f.Source.Line, 1)}
			if at.File == "" || seen[at] {
				continue
			}
			seen[at] = true
			list = append(list, annotation{at, f.Verdict == ci.Regression,
				escape.Line(string(f.Verdict)+": "+report.FormatFailureName(f), maxTitleLength),
				escape.Line(f.Headline, maxMessageLength) + "\n" + escape.Line(f.Reason, maxMessageLength)})
			if len(list) == limit {
				return list
			}
		}
	}
	return list
}

// getRepositoryPath returns the failure's file as the repository names it, or "" if it lies elsewhere.
func getRepositoryPath(job *analyze.Job, f *analyze.Failure) string {
	file := path.Clean(strings.ReplaceAll(escape.Line(f.Source.File, 0), `\`, "/"))
	name := "/" + path.Base(job.Repo) + "/"
	if path.IsAbs(file) || strings.Contains(file, ":/") {
		// Actions checks out to .../name/name, and Prow to .../owner/name.
		if _, inside, found := strings.Cut(file, name+name[1:]); found {
			file = inside
		} else {
			_, file, _ = strings.Cut(file, "/"+job.Repo+"/")
		}
	} else if _, dir, found := strings.Cut(f.Class, "/"+job.Repo+"/"); found && !strings.Contains(file, "/") && path.Ext(file) == ".go" {
		file = path.Join(dir, file) // go test names a file without its package
	}
	if file == "." || !fs.ValidPath(file) {
		return ""
	}
	return file
}
