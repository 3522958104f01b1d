package ci

import (
	"cmp"
	"slices"
)

// A job's facts have up to four origins. In descending precedence they are:
// command-line overrides, the job's manifest or fetcher, the link through which
// the job was found, and, for files without a manifest, the CI environment.
// This file holds every rule by which they are merged.

// WithDefaults returns j with its unset facts taken from defaults. The fields
// that describe j's own files and steps, from ID to Ignored, are not taken.
func (j Job) WithDefaults(defaults Job) Job {
	setDefault(&j.Repo, defaults.Repo)
	setDefault(&j.Name, defaults.Name)
	setDefault(&j.Run, defaults.Run)
	setDefault(&j.Attempt, defaults.Attempt)
	setDefault(&j.Conclusion, defaults.Conclusion)
	setDefault(&j.Commit, defaults.Commit)
	setDefault(&j.Base, defaults.Base)
	setDefault(&j.Branch, defaults.Branch)
	setDefault(&j.PR, defaults.PR)
	setDefault(&j.Author, defaults.Author)
	setDefault(&j.Started, defaults.Started)
	setDefault(&j.Finished, defaults.Finished)
	setDefault(&j.URL, defaults.URL)
	setDefault(&j.System, defaults.System)
	setDefault(&j.Workflow, defaults.Workflow)
	setDefault(&j.Event, defaults.Event)
	setDefault(&j.DefaultBranch, defaults.DefaultBranch)
	setDefault(&j.AuthorHasWriteAccess, defaults.AuthorHasWriteAccess)
	setDefault(&j.Merged, defaults.Merged)
	setDefault(&j.MergesBase, defaults.MergesBase)
	setDefault(&j.AllowFailure, defaults.AllowFailure)
	setDefault(&j.FailedTasks, defaults.FailedTasks)
	setDefault(&j.Fork, defaults.Fork)
	if j.Changed == nil {
		j.Changed = defaults.Changed
	}
	return j
}

func setDefault[T comparable](field *T, value T) { *field = cmp.Or(*field, value) }

// WithOverrides returns j with every fact that is set in overrides replaced.
func (j Job) WithOverrides(overrides Job) Job {
	merged := overrides.WithDefaults(j)
	merged.ID, merged.Pipeline, merged.Log, merged.FailedSteps = j.ID, j.Pipeline, j.Log, j.FailedSteps
	merged.Folded, merged.Problems, merged.Ignored = j.Folded, j.Problems, j.Ignored
	return merged
}

// MergeFacts updates each source's Job in place. environment describes the CI
// job that this process runs in, and applies to loose sources only. overrides
// applies to all sources, but its Name only if there is exactly one job.
// Either may be the zero Job.
func MergeFacts(sources []Source, environment, overrides Job) {
	if len(sources) > 1 {
		overrides.Name = ""
	}
	for i := range sources {
		source := &sources[i]
		if source.Loose {
			source.applyEnvironment(environment)
		}
		source.applyOverrides(overrides)
		// The only file of a failed job is its console log, unless it is a result file.
		if source.Loose && source.Job.Conclusion.IsFailure() && len(source.Job.FailedSteps) == 0 {
			if files := slices.Collect(source.Files); len(files) == 1 {
				source.Job.Log = files[0].Name
			}
		}
	}
}

// applyEnvironment lets environment outrank the source, whose only fact is a
// name derived from its path.
func (s *Source) applyEnvironment(environment Job) {
	environment.Problems, environment.Ignored = s.Job.Problems, s.Job.Ignored
	s.Job = environment.WithDefaults(s.Job)
}

func (s *Source) applyOverrides(overrides Job) {
	if s.Tasks != nil {
		// A registry records neither which task failed nor which repository the PR came from.
		overrides.Name, overrides.Fork = "", overrides.PR != 0 && s.Job.PR == 0
		if overrides.Conclusion.IsFailure() {
			s.Job.Pipeline, overrides.Conclusion = overrides.Conclusion, ""
		}
	}
	s.Job = s.Job.WithOverrides(overrides)
}

// ApplyLinkFacts fills in the source's unset facts from link, the facts of the
// status, check or comment that pointed to it.
func (s *Source) ApplyLinkFacts(link Job) {
	// An unsuccessful pipeline does not say which of its tasks failed.
	if s.Tasks != nil && link.Conclusion != Success {
		s.Job.Pipeline, link.Conclusion = link.Conclusion, ""
	}
	// The PR's current base may differ from the tested one, and a wrong Base
	// would make different code count as the same.
	link.Base = ""
	if s.Job.Commit != "" && link.Commit != "" && s.Job.Commit != link.Commit {
		return
	}
	if s.Job.PR != 0 && s.Job.PR == link.PR && s.Job.Commit == link.Commit {
		s.Job.Fork = link.Fork
	}
	s.Job = s.Job.WithDefaults(link)
}
