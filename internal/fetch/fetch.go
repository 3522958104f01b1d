// Package fetch defines the fetcher interfaces and the code that fetchers share. A fetcher
// resolves a reference, such as a URL, to jobs and their files.
package fetch

import (
	"context"
	"io"
	"iter"
	"strings"
	"time"

	"github.com/sirupsen/logrus"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/config"
	"github.com/flakesift/flakesift/internal/httpclient"
)

// Fetcher gets jobs from one CI system.
type Fetcher interface {
	// Supports reports, without any request, whether the reference is for this system.
	Supports(ref string) bool
	// Fetch returns the jobs that the reference names.
	Fetch(ctx context.Context, ref string) (Fetched, error)
}

// Fetched is the result of resolving one reference.
type Fetched struct {
	Sources []ci.Source
	// Links are jobs on other systems, such as those that a PR's statuses point to.
	Links []Link
}

// Link is a reference found in untrusted data. It is followed only to a host that the
// configuration allows.
type Link struct {
	Ref string
	// Facts fill in what the linked system does not record.
	Facts ci.Job
}

// Locator is a Fetcher that reads from a location other than its references' host.
type Locator interface {
	// Locate returns, without any request, the location that Fetch would read from, which the
	// configuration must allow.
	Locate(ref string) string
}

// Lister is a Fetcher that can list a workflow's or a job's runs.
type Lister interface {
	// List yields, newest first, the finished attempts of the workflow or job
	// that ref names or belongs to, which started at or after since. It includes
	// recent reruns of older runs.
	List(ctx context.Context, ref string, since time.Time) iter.Seq2[Run, error]
}

// RelatedLister is a Fetcher that can list the runs most relevant to a given run.
type RelatedLister interface {
	// ListRelated returns the run's other attempts, then at most recent of the
	// latest runs of its base branch, newest first.
	ListRelated(ctx context.Context, ref string, recent int) ([]Run, error)
}

// MergeLister is a Fetcher that knows which PRs were merged.
type MergeLister interface {
	// ListMergedPulls returns ref's repository, and the numbers of its merged PRs
	// that were updated at or after since. With an error, it returns those found so far.
	ListMergedPulls(ctx context.Context, ref string, since time.Time) (repo string, numbers []int, err error)
}

// Run is one finished attempt of a run. Repo, ID and Attempt equal the Repo,
// Run and Attempt of the jobs that Fetch returns for Ref.
type Run struct {
	Ref     string
	Repo    string
	ID      string
	Attempt int
	Started time.Time
}

// Options configures a fetcher.
type Options struct {
	Config config.Fetch
	Getenv func(string) string
	Log    logrus.FieldLogger
	// TempDir returns a directory for downloads, which is removed when the command ends.
	TempDir func() (string, error)
	// Green also fetches the test results of passed jobs, which history needs.
	Green bool
	// Budget limits API requests. Nil is no limit.
	Budget *httpclient.Budget
}

// NewTextFile returns a file whose content is text.
func NewTextFile(name, text string) ci.File {
	return ci.File{Name: name, Size: int64(len(text)), Open: func(context.Context) (io.ReadCloser, error) {
		return io.NopCloser(strings.NewReader(text)), nil
	}}
}
