package ci

import (
	"context"
	"io"
	"iter"
)

// Source is a job's facts and files, before any file is read.
type Source struct {
	Job Job
	// Files may be ranged over more than once. It is never nil.
	Files iter.Seq[File]
	// Tasks, if set, divides the files among several jobs, each with Job's facts
	// and its own name. Given the names of all files, inside archives too, it
	// returns each one's job, or "" for none.
	Tasks func(names []string) []string
	// Loose is set for local files that no manifest describes. Only there does
	// a manifest inside an archive make a job: elsewhere it is an artifact,
	// which anyone may have written.
	Loose bool
}

// File is one artifact, which may be an archive.
type File struct {
	// Name is slash-separated and relative to the job. An archive with an empty
	// name is the job itself: its entries go by their own names.
	Name string
	// Size is 0 when unknown.
	Size int64
	// Open may be called from any goroutine. Its error, or a read's, becomes a
	// problem of the job. A reader that is also an io.ReaderAt, with Size set,
	// lets a zip be read in place.
	Open func(context.Context) (io.ReadCloser, error)
	// Remote is set when Open mostly waits for a network, so that many such
	// files are worth opening at once.
	Remote bool
}
