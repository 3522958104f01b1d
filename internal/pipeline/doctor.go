package pipeline

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/flakesift/flakesift/analyze/doctor"
	"github.com/flakesift/flakesift/analyze/history"
	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/fetch/local"
	"github.com/flakesift/flakesift/internal/ghclient"
	"github.com/flakesift/flakesift/internal/scan"
	"github.com/flakesift/flakesift/internal/store"
	"github.com/flakesift/flakesift/report"
)

// DoctorOptions are the options of RunDoctor.
type DoctorOptions struct {
	Project ProjectOptions
	// Source.Refs may be empty, which skips the checks of a job's files.
	Source  SourceOptions
	Outputs Outputs
}

// RunDoctor reports which missing inputs limit the verdicts, each with its fix.
func (p *Pipeline) RunDoctor(ctx context.Context, o DoctorOptions) (*doctor.Report, error) {
	if slices.ContainsFunc(o.Source.Refs, local.IsStream) {
		return nil, errors.New("SOURCE is standard input or a pipe, which doctor would have to read twice: expected a file, a directory or a URL")
	}
	if err := p.checkOutputs(o.Outputs, o.Project, o.Source.Refs...); err != nil {
		return nil, err
	}
	project, err := p.loadProject(o.Project)
	if err != nil {
		return nil, err
	}
	sources, err := p.resolveSources(ctx, o.Source, project.config.Fetch, true)
	if err != nil {
		return nil, err
	}
	in := doctor.Input{Now: p.Now()}
	if in.Jobs, err = p.scanSources(ctx, sources, scan.Options{Rules: project.rules}); err != nil {
		return nil, err
	}
	in.HasClusterEvidence = slices.ContainsFunc(sources, func(s ci.Source) bool { return hasClusterEvidence(ctx, s) })
	in.History, in.HistoryErr = p.loadRecentHistory(ctx, project, in.Jobs)
	if in.Permissions, err = p.checkPermissions(ctx, in.Jobs); err != nil {
		return nil, err
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return p.write(o.Outputs, doctor.Run(in), report.NewDoctorView)
}

// hasClusterEvidence reads a source up to its first record about a Kubernetes object.
func hasClusterEvidence(ctx context.Context, source ci.Source) (found bool) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	scan.Records(ctx, source, func(record *ci.Record) {
		if record.Kind != ci.Log || record.Namespace != "" {
			found = true
			cancel()
		}
	})
	return found
}

// loadRecentHistory returns the runs from the look-back period before the jobs onwards, or nil without history.
func (p *Pipeline) loadRecentHistory(ctx context.Context, project *project, jobs []*scan.Job) (stored *ci.Past, err error) {
	if project.historyDSN == "" {
		return nil, nil
	}
	period := ci.Window{}.Including(p.Now())
	for _, job := range jobs {
		period = period.Including(job.Facts.Started)
	}
	err = p.withHistory(ctx, store.OpenReadOnly, project.historyDSN, func(db *store.Store) error {
		stored, err = db.Load(ctx, store.Query{Since: period.Start.Add(-history.Lookback)})
		return err
	})
	if errors.Is(err, store.ErrNoHistory) {
		return nil, nil
	}
	return stored, err
}

// checkPermissions tests the token on the repository of the first GitHub job, or else on $GITHUB_REPOSITORY.
func (p *Pipeline) checkPermissions(ctx context.Context, jobs []*scan.Job) ([]doctor.Permission, error) {
	repository, pageURL := p.Getenv("GITHUB_REPOSITORY"), ""
	// A manifest may name any server, and only a known one is contacted.
	if i := slices.IndexFunc(jobs, func(j *scan.Job) bool {
		return j.Facts.System == ci.Actions && ghclient.IsKnownHost(p.Getenv, j.Facts.URL)
	}); i >= 0 {
		repository, pageURL = jobs[i].Facts.Repo, jobs[i].Facts.URL
	}
	owner, name, found := strings.Cut(repository, "/")
	if !found {
		return nil, nil
	}
	client, err := ghclient.New(ghclient.Options{Getenv: p.Getenv, Log: p.Log, URL: pageURL})
	if err != nil {
		return nil, err
	}
	var permissions []doctor.Permission
	for _, permission := range client.CheckReadPermissions(ctx, owner, name) {
		permissions = append(permissions, doctor.Permission(permission))
	}
	return permissions, nil
}
