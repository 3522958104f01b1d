package actions

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"iter"
	"slices"
	"strings"
	"sync"

	"github.com/google/go-github/v93/github"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/ghclient"
	"github.com/flakesift/flakesift/internal/pattern"
)

// unattributedJobName is the name of the job that holds artifacts with no known uploader.
const unattributedJobName = "artifacts of no known job"

// emptyZip is a zip archive with no entries.
const emptyZip = "PK\x05\x06\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00"

type artifact = github.Artifact

// attachArtifacts gives each selected job the artifacts that it uploaded. Those with
// several possible uploaders, one of them failed, are returned as a separate job:
// they then excuse nothing, and a failure inside them still counts for the run.
func (r *repo) attachArtifacts(ctx context.Context, run *run, facts ci.Job, all, selected []*execution) ([]ci.Source, error) {
	failed := filter(selected, (*execution).isFailed)
	receivers := filter(selected, func(e *execution) bool { return e.isFailed() || r.Green })
	artifacts, err := r.client.Collect(r.client.Actions.ListWorkflowRunArtifactsIter(ctx, r.owner, r.name, run.GetID(), ghclient.FullPages()), ghclient.ReadActions)
	if isFatal(ctx, err) {
		return nil, err
	}
	if err != nil {
		for _, e := range receivers {
			e.problems = append(e.problems, ci.Problem{File: "artifacts", Message: err.Error(), Lost: true})
		}
		return nil, nil
	}
	slices.SortFunc(artifacts, func(a, b *artifact) int { return cmp.Compare(a.GetID(), b.GetID()) })

	// Notes about the whole run go to the first failed job, which the report shows first.
	first, unattributed := slices.Concat(failed, receivers)[0], &execution{conclusion: ci.Failure}
	var presumedPassed []*artifact
	for _, a := range artifacts {
		uploaders := findUploaders(a, artifacts, all)
		includesAny := func(jobs []*execution) bool {
			return slices.ContainsFunc(uploaders, func(e *execution) bool { return slices.Contains(jobs, e) })
		}
		switch {
		case len(uploaders) == 1 && includesAny(receivers):
			r.attach(ctx, uploaders[0], a)
		case !includesAny(selected):
		case includesAny(failed):
			r.attach(ctx, unattributed, a)
		default:
			if skip := r.checkArtifact(ctx, a, false); skip != nil {
				first.ignored = append(first.ignored, ci.Problem{File: skip.File, Message: skip.Message})
			} else if r.Green {
				for _, e := range uploaders {
					e.candidates = append(e.candidates, a)
				}
			} else if slices.ContainsFunc(failed, func(e *execution) bool { return containsTime(e.getWindow(), a.GetCreatedAt().Time) }) &&
				!slices.ContainsFunc(uploaders, func(e *execution) bool { return e.wasUploading(a, nil) }) {
				presumedPassed = append(presumedPassed, a)
			}
		}
	}
	if len(presumedPassed) > 0 {
		message := "attributed to a passed job, because no failed job's log mentions it"
		if len(presumedPassed) > 1 {
			message += fmt.Sprintf("; so are %d more", len(presumedPassed)-1)
		}
		first.ignored = append(first.ignored, ci.Problem{File: getArtifactFileName(presumedPassed[0].GetName()), Message: message})
	}
	for _, e := range failed {
		r.reportMissingArtifacts(e, artifacts)
	}
	first.ignored = append(first.ignored, unattributed.ignored...)
	if len(unattributed.files)+len(unattributed.problems) == 0 {
		return nil, nil
	}
	// With the conclusion NotRun, it affects the run's verdict only if it holds a failure.
	facts.Name, facts.Conclusion, facts.Problems = unattributedJobName, ci.NotRun, unattributed.problems
	return []ci.Source{newSource(facts, unattributed.files...)}, nil
}

func (r *repo) attach(ctx context.Context, e *execution, a *artifact) {
	switch skip := r.checkArtifact(ctx, a, e.isFailed()); {
	case skip != nil && skip.Lost:
		e.problems = append(e.problems, *skip)
	case skip != nil:
		e.ignored = append(e.ignored, *skip)
	case a.GetExpired():
		e.problems = append(e.problems, ci.Problem{File: getArtifactFileName(a.GetName()), Message: "the artifact has expired", Lost: true})
	default:
		e.files = append(e.files, r.newArtifactFile(e, a))
	}
}

func (r *repo) newArtifactFile(e *execution, a *artifact) ci.File {
	name := getArtifactFileName(a.GetName())
	if slices.ContainsFunc(e.files, func(f ci.File) bool { return strings.EqualFold(f.Name, name) }) {
		name = getArtifactFileName(fmt.Sprint(a.GetID(), "-", a.GetName()))
	}
	return ci.File{Name: name, Size: a.GetSizeInBytes(), Remote: true, Open: func(ctx context.Context) (io.ReadCloser, error) {
		if !e.isFailed() && r.holdsOnlyBinaries(ctx, a) {
			return io.NopCloser(strings.NewReader(emptyZip)), nil
		}
		return r.openArtifact(ctx, a)
	}}
}

// listFiles returns the job's files. If it is one of several passed jobs that may
// have uploaded an artifact, its log decides. That request is deferred until the
// files are needed, because most callers discard most passed jobs.
func (r *repo) listFiles(ctx context.Context, e *execution) iter.Seq[ci.File] {
	resolveCandidates := sync.OnceFunc(func() {
		if len(e.candidates) == 0 {
			return
		}
		err := r.summarizeLog(ctx, e)
		for _, a := range e.candidates {
			file := r.newArtifactFile(e, a)
			if err != nil {
				file.Open = func(context.Context) (io.ReadCloser, error) {
					return nil, fmt.Errorf("reading the job's log to identify the artifact's uploader: %w", err)
				}
			}
			if err != nil || e.logsUpload(a, true) {
				e.files = append(e.files, file)
			}
		}
	})
	return func(yield func(ci.File) bool) {
		resolveCandidates()
		slices.Values(e.files)(yield)
	}
}

// reportMissingArtifacts adds a problem for each upload in the job's log that the run no longer lists.
func (r *repo) reportMissingArtifacts(e *execution, artifacts []*artifact) {
	if e.log == nil {
		return
	}
	for _, u := range e.log.uploads {
		isListed := slices.ContainsFunc(artifacts, func(a *artifact) bool { return a.GetID() == u.id || u.id == 0 && a.GetName() == u.name })
		if skip := r.getSkipReason(u.name, u.size, r.isBuildOutput(u.name, u.size)); !isListed && (skip == nil || skip.Lost) {
			e.problems = append(e.problems, ci.Problem{File: getArtifactFileName(u.name), Lost: true,
				Message: `the artifact no longer exists: it expired, or was deleted, overwritten or dropped by "Re-run all jobs"`})
		}
	}
}

var fileExtension = pattern.Lazy(`\.[A-Za-z]{2,5}$`)

// getArtifactFileName returns a path that cannot collide with the job's log or
// manifest. An artifact that is not a zip is named after its file, extension included.
func getArtifactFileName(artifactName string) string {
	name := strings.NewReplacer("/", "_", `\`, "_").Replace(artifactName)
	if !fileExtension().MatchString(name) {
		name += ".zip"
	}
	return "artifacts/" + name
}

func (r *repo) openArtifact(ctx context.Context, a *artifact) (io.ReadCloser, error) {
	body, err := r.client.Download(ctx, r.buildPath("actions/artifacts/%d/zip", a.GetID()))
	if err != nil {
		return nil, r.client.Explain(err, ghclient.ReadActions)
	}
	if expected, ok := strings.CutPrefix(a.GetDigest(), "sha256:"); ok {
		return &verifyingReader{ReadCloser: body, hash: sha256.New(), expected: expected}, nil
	}
	return body, nil
}

// verifyingReader returns an error instead of io.EOF if the content's digest is not the expected one.
type verifyingReader struct {
	io.ReadCloser
	hash     hash.Hash
	expected string
}

func (v *verifyingReader) Read(p []byte) (int, error) {
	n, err := v.ReadCloser.Read(p)
	v.hash.Write(p[:n])
	if !errors.Is(err, io.EOF) {
		return n, err
	}
	if actual := hex.EncodeToString(v.hash.Sum(nil)); !strings.EqualFold(actual, v.expected) {
		err = fmt.Errorf("the download's digest is sha256:%.12s, expected sha256:%.12s", actual, v.expected)
	}
	return n, err
}
