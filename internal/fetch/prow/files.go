package prow

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/flakesift/flakesift/internal/archive"
	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/fetch"
	"github.com/flakesift/flakesift/internal/fetch/bucket"
)

const (
	buildLog = "build-log.txt"
	// statusLog holds the status description of a build that has no log.
	statusLog = "prowjob-status.log"
	// maxObjects is several times the largest builds, with their unpacked must-gathers.
	maxObjects = 200_000
)

func (f *Fetcher) newSource(ctx context.Context, store bucket.Bucket, root location) (ci.Source, error) {
	described := make(chan *metadata, 1)
	go func() { described <- readMetadata(ctx, store, root) }()
	objects, listErr := listObjects(ctx, store, root)
	m := <-described
	job := m.toJob(root)

	switch {
	case listErr != nil && !m.found:
		return ci.Source{}, listErr
	case listErr != nil:
		// A bucket may allow reading and refuse listing.
		job.Problems = append(job.Problems, ci.Problem{File: "artifacts", Message: listErr.Error(), Lost: true})
		if !slices.ContainsFunc(objects, func(o bucket.Object) bool { return o.Name == buildLog }) {
			objects = append(objects, bucket.Object{Name: buildLog})
		}
	case len(objects) == 0:
		return newSingleObjectSource(ctx, store, root)
	case !m.found && m.err != nil:
		return ci.Source{}, m.err
	case job.System == "":
		if i := slices.IndexFunc(objects, func(o bucket.Object) bool { return path.Base(o.Name) == startedFile }); i >= 0 {
			return ci.Source{}, fmt.Errorf("%s holds builds: name one, such as %s", root, root.join(path.Dir(objects[i].Name)))
		}
	}

	job.Log = findConsoleLog(objects)
	if job.Log == "" && job.System == ci.Prow && job.Conclusion.IsFailure() {
		job.Problems = append(job.Problems, ci.Problem{File: buildLog, Message: "the build has no log"})
	}
	// History needs only the results of the many passed builds that it lists. A build that was named
	// explicitly may be a baseline, which needs its evidence too.
	_, listed := f.listed.Load(root)
	resultsOnly := listed && f.options.Green && job.Conclusion == ci.Success
	var files []ci.File
	for _, object := range objects {
		if f.shouldDownload(&job, object, resultsOnly) {
			files = append(files, newFile(store, root.prefix(), object))
		}
	}
	// The controller records scheduling timeouts, evictions and deleted pods only in the description.
	if status := m.prowJob.Status; status.Description != "" && job.Conclusion.IsFailure() && (status.State == "error" || status.State == "aborted") {
		files = appendToLog(&job, files, "error: "+status.Description+"\n")
	}
	// The largest files start first, which shortens the total time.
	slices.SortStableFunc(files, func(a, b ci.File) int { return cmp.Compare(b.Size, a.Size) })
	return ci.Source{Job: job, Files: slices.Values(files)}, nil
}

// appendToLog adds line to the job's console log, or makes it the log if there is none.
func appendToLog(job *ci.Job, files []ci.File, line string) []ci.File {
	index := slices.IndexFunc(files, func(file ci.File) bool { return file.Name == job.Log })
	if index < 0 {
		job.Log = statusLog
		return append(files, fetch.NewTextFile(statusLog, line))
	}
	openLog := files[index].Open
	files[index].Open = func(ctx context.Context) (io.ReadCloser, error) {
		body, err := openLog(ctx)
		if err != nil {
			return nil, err
		}
		return struct {
			io.Reader
			io.Closer
		}{io.MultiReader(body, strings.NewReader("\n"+line)), body}, nil
	}
	return files
}

// listObjects returns the objects below root, with names relative to it. With an error, it returns
// those listed so far.
func listObjects(ctx context.Context, store bucket.Bucket, root location) ([]bucket.Object, error) {
	var objects []bucket.Object
	for object, err := range store.List(ctx, root.prefix(), false) {
		if err != nil {
			return objects, err
		}
		if len(objects) == maxObjects {
			return objects, fmt.Errorf("%s holds more than the limit of %s objects", root, humanize.Comma(maxObjects))
		}
		object.Name = strings.TrimPrefix(object.Name, root.prefix())
		if object.Name != "" && !strings.HasSuffix(object.Name, "/") {
			objects = append(objects, object)
		}
	}
	return objects, nil
}

func newSingleObjectSource(ctx context.Context, store bucket.Bucket, target location) (ci.Source, error) {
	if target.path == "" {
		return ci.Source{}, fmt.Errorf("%s is empty", target)
	}
	body, err := store.Open(ctx, target.path)
	if err != nil {
		return ci.Source{}, err
	}
	body.Close()
	dir, name := path.Split(target.path)
	return ci.Source{Job: ci.Job{Name: name, ID: target.String()}, Files: slices.Values([]ci.File{newFile(store, dir, bucket.Object{Name: name})})}, nil
}

// findConsoleLog allows for a pod with several containers, each of which has a log.
func findConsoleLog(objects []bucket.Object) string {
	var chosen string
	for _, object := range objects {
		if object.Name == buildLog {
			return buildLog
		}
		if strings.HasSuffix(object.Name, "-"+buildLog) && !strings.Contains(object.Name, "/") &&
			(chosen == "" || object.Name == "test-"+buildLog) {
			chosen = object.Name
		}
	}
	return chosen
}

func newFile(store bucket.Bucket, prefix string, object bucket.Object) ci.File {
	return ci.File{Name: object.Name, Size: object.Size, Remote: true, Open: func(ctx context.Context) (io.ReadCloser, error) {
		body, err := store.Open(ctx, prefix+object.Name)
		if err != nil {
			return nil, err
		}
		if object.Size == 0 {
			return body, nil
		}
		limits := archive.DefaultLimits()
		return &limitedBody{ReadCloser: body, remaining: object.Size*limits.Ratio + limits.Grace, ratio: limits.Ratio}, nil
	}}
}

// limitedBody limits the expansion of a gzip-encoded object, which is decompressed in transit.
type limitedBody struct {
	io.ReadCloser
	remaining, ratio int64
}

func (b *limitedBody) Read(p []byte) (int, error) {
	if b.remaining < 0 {
		return 0, fmt.Errorf("the decompressed size exceeds the limit of %d times its size", b.ratio)
	}
	n, err := b.ReadCloser.Read(p)
	b.remaining -= int64(n)
	return n, err
}
