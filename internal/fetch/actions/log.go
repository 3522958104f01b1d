package actions

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/ghclient"
)

const (
	logName         = "job.log"
	annotationsName = "annotations.log"
	// parallelLogs stays well under GitHub's limit of 100 concurrent requests.
	parallelLogs = 20
)

// inspectExecutions determines each job's conclusion and downloads the logs of failed jobs. The
// logs are stored on disk first, because they identify the artifacts to fetch.
func (r *repo) inspectExecutions(ctx context.Context, run *run, jobs []*execution) error {
	jobs = slices.DeleteFunc(slices.Clone(jobs), func(e *execution) bool { return e.isInspected })
	if err := r.findTimeouts(ctx, jobs); err != nil {
		return err
	}
	if err := r.findUnacquiredJobs(ctx, run, jobs); err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelLogs)
	for _, e := range jobs {
		e.isInspected = true
		switch {
		case e.GetStatus() != "completed":
			e.problems = append(e.problems, ci.Problem{File: logName, Message: "the job has not finished", Lost: true})
		case e.isFailed():
			group.Go(func() error { return r.saveLog(ctx, e) })
		}
	}
	return group.Wait()
}

// saveLog downloads the job's log. If the log has no error line, as when the runner was lost, the
// runner's annotations are appended as error lines.
func (r *repo) saveLog(ctx context.Context, e *execution) (err error) {
	dir, err := r.TempDir()
	if err != nil {
		return err
	}
	logFile, err := os.CreateTemp(dir, "job-*.log")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, logFile.Close()) }()

	summary, logErr := r.downloadLog(ctx, e, logFile)
	if isFatal(ctx, logErr) {
		return logErr
	}
	e.logName = logName
	if logErr == nil {
		e.log = summary
	} else if summary == nil {
		e.logName = annotationsName
	}
	if logErr != nil || !summary.hasErrorLine || e.conclusion == ci.TimedOut {
		if err := r.readAnnotations(ctx, e); isFatal(ctx, err) {
			return err
		} else if err != nil {
			e.problems = append(e.problems, ci.Problem{File: annotationsName, Message: err.Error()})
		}
		if _, err := logFile.WriteString(e.formatAnnotations(summary != nil && summary.lacksFinalNewline)); err != nil {
			return err
		}
	}
	switch status := ghclient.Status(logErr); {
	case status == http.StatusGone:
		e.problems = append(e.problems, ci.Problem{File: logName, Message: "the log has expired", Lost: true})
	case status == http.StatusNotFound && len(e.annotations) > 0:
		e.problems = append(e.problems, ci.Problem{File: logName, Message: "the job has no log, so the runner's annotations were read instead"})
	case logErr != nil:
		e.problems = append(e.problems, ci.Problem{File: logName, Message: logErr.Error(), Lost: true})
	}

	size, err := logFile.Seek(0, io.SeekCurrent)
	if size == 0 {
		e.logName = ""
		return err
	}
	e.files = append(e.files, ci.File{Name: e.logName, Size: size, Open: func(context.Context) (io.ReadCloser, error) { return os.Open(logFile.Name()) }})
	return err
}

func (e *execution) formatAnnotations(needsNewline bool) string {
	var lines strings.Builder
	if needsNewline && len(e.annotations) > 0 {
		lines.WriteByte('\n')
	}
	for _, message := range e.annotations {
		fmt.Fprintf(&lines, "%s ##[error]%s\n", e.getWindow().End.UTC().Format("2006-01-02T15:04:05.0000000Z"), message)
	}
	return lines.String()
}

// downloadLog copies the log to w. The summary is nil if the download did not start.
func (r *repo) downloadLog(ctx context.Context, e *execution, w io.Writer) (*logSummary, error) {
	body, err := r.client.Download(ctx, r.buildPath("actions/jobs/%d/logs", e.GetID()))
	if err != nil {
		return nil, r.client.Explain(err, ghclient.ReadActions)
	}
	defer body.Close()
	limited := &io.LimitedReader{R: body, N: r.Config.MaxBytes() + 1}
	summary, err := scanLog(io.TeeReader(limited, w))
	if err == nil && limited.N == 0 {
		err = fmt.Errorf("the log is truncated at the limit of %d MB", r.Config.MaxBytes()/1e6)
	}
	return summary, err
}

// summarizeLog sets e.log for a passed job, without keeping the log.
func (r *repo) summarizeLog(ctx context.Context, e *execution) error {
	if e.log != nil {
		return nil
	}
	summary, err := r.downloadLog(ctx, e, io.Discard)
	if err == nil {
		e.log = summary
	}
	return err
}
