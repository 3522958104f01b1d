package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/cienv"
	"github.com/flakesift/flakesift/internal/config"
	"github.com/flakesift/flakesift/internal/fetch"
	"github.com/flakesift/flakesift/internal/fetch/actions"
	"github.com/flakesift/flakesift/internal/fetch/local"
	"github.com/flakesift/flakesift/internal/ghclient"
	"github.com/flakesift/flakesift/internal/httpclient"
	"github.com/flakesift/flakesift/internal/scan"
	"github.com/flakesift/flakesift/report/terminal"
)

// SourceOptions name the jobs to read.
type SourceOptions struct {
	// Refs are the SOURCE arguments: paths, URLs, or "-" for standard input.
	Refs []string
	// Facts override the job facts of the sources.
	Facts ci.Job
	// Fetch extends the configuration's artifact filters, and overrides its size limit.
	Fetch config.Fetch
	// AllowedHostsOnly refuses a URL in Refs unless it is on the GitHub server or fetch.hosts allows it.
	AllowedHostsOnly bool

	// ignoreEnvironment is set for sources that are not the running CI job, such as a baseline.
	ignoreEnvironment bool
}

// withRefs returns a copy of the options for other references.
func (o SourceOptions) withRefs(refs ...string) SourceOptions {
	o.Refs = refs
	return o
}

func (o SourceOptions) listLocalRefs() []string {
	return slices.DeleteFunc(slices.Clone(o.Refs), fetch.IsRemote)
}

func (o SourceOptions) listRemoteRefs() []string {
	return slices.DeleteFunc(slices.Clone(o.Refs), func(ref string) bool { return !fetch.IsRemote(ref) })
}

// SanitizeRefs returns Refs without the credentials and signatures in URLs.
func (o SourceOptions) SanitizeRefs() []string {
	refs := slices.Clone(o.Refs)
	for i, ref := range refs {
		if fetch.IsRemote(ref) {
			refs[i] = httpclient.SanitizeURL(ref)
		}
	}
	return refs
}

// mergeFetchConfig returns cfg with o.Fetch applied.
func (o SourceOptions) mergeFetchConfig(cfg config.Fetch) (config.Fetch, error) {
	cfg.Include, cfg.Exclude = slices.Concat(cfg.Include, o.Fetch.Include), slices.Concat(cfg.Exclude, o.Fetch.Exclude)
	cfg.MaxArtifactMB = cmp.Or(o.Fetch.MaxArtifactMB, cfg.MaxArtifactMB)
	return cfg, cfg.Validate()
}

// validateFacts checks the job facts that flags set.
func validateFacts(facts ci.Job) error {
	switch {
	case facts.PR < 0:
		return fmt.Errorf("--pr is %d: expected a positive number", facts.PR)
	case facts.Attempt < 0:
		return fmt.Errorf("--attempt is %d: expected a positive number", facts.Attempt)
	case !facts.Finished.IsZero() && facts.Finished.Before(facts.Started):
		return fmt.Errorf("--finished %s is before --started %s", facts.Finished.Format(time.RFC3339), facts.Started.Format(time.RFC3339))
	}
	return nil
}

// resolveSources finds the jobs of o.Refs. With includeGreen, the results of green jobs are fetched too.
func (p *Pipeline) resolveSources(ctx context.Context, o SourceOptions, cfg config.Fetch, includeGreen bool) ([]ci.Source, error) {
	cfg, err := o.mergeFetchConfig(cfg)
	if err := cmp.Or(err, validateFacts(o.Facts)); err != nil {
		return nil, err
	}
	var sources []ci.Source
	if paths := o.listLocalRefs(); len(paths) > 0 {
		if sources, err = local.FindSources(paths, p.Stdin); err != nil {
			return nil, err
		}
	}
	router := p.newRouter(cfg, includeGreen, nil)
	for _, ref := range o.listRemoteRefs() {
		if o.AllowedHostsOnly {
			if err := p.checkHostIsAllowed(router, ref); err != nil {
				return nil, err
			}
		}
		fetched, err := router.Fetch(ctx, ref)
		if err != nil {
			return nil, err
		}
		sources = append(sources, fetched...)
	}
	if o.Facts.Name != "" && len(sources) > 1 {
		p.Log.Warnf("--job %q is ignored, because the sources hold %d jobs", o.Facts.Name, len(sources))
	}
	ci.MergeFacts(sources, p.readEnvironmentFacts(ctx, o, router, sources), o.Facts)
	return sources, nil
}

// checkHostIsAllowed applies the policy for links found in a PR to a reference.
func (p *Pipeline) checkHostIsAllowed(router *fetch.Router, ref string) error {
	fetcher, err := router.FindFetcher(ref)
	if err != nil {
		return err
	}
	location := httpclient.SanitizeURL(ref)
	if locator, ok := fetcher.(fetch.Locator); ok {
		location = locator.Locate(ref)
	}
	if _, isGitHub := fetcher.(*actions.Fetcher); isGitHub && ghclient.IsKnownHost(p.Getenv, ref) || router.Options.Config.Allows(location) {
		return nil
	}
	return fmt.Errorf("%s is not allowed: expected a URL on the GitHub server, or below an entry of fetch.hosts in the configuration", location)
}

// readEnvironmentFacts returns the facts of the CI job that this process runs
// in, or the zero Job if they apply to none of the sources.
func (p *Pipeline) readEnvironmentFacts(ctx context.Context, o SourceOptions, router *fetch.Router, sources []ci.Source) ci.Job {
	if o.ignoreEnvironment || !slices.ContainsFunc(sources, func(s ci.Source) bool { return s.Loose }) {
		return ci.Job{}
	}
	facts, err := cienv.ReadJob(p.Getenv)
	if err == nil && facts.System == ci.Actions {
		// GitHub's API knows the job's displayed name and its failed steps.
		facts, err = actions.New(router.Options).GetCurrentJob(ctx)
	}
	if err != nil && !errors.Is(err, actions.ErrNoEvent) {
		p.Log.Warn(err)
	}
	return facts
}

// scanSources reads the sources' files, and shows progress on a terminal.
func (p *Pipeline) scanSources(ctx context.Context, sources []ci.Source, options scan.Options) ([]*scan.Job, error) {
	progress := terminal.NewProgress(p.Stderr)
	defer progress.Done()
	options.Progress = progress.Add
	return scan.Run(ctx, sources, options)
}
