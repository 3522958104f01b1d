// Package bucket lists and reads objects in Google Cloud Storage and S3. It
// takes credentials from the environment and from files, and never asks a
// cloud's metadata service.
package bucket

import (
	"context"
	"io"
	"iter"
)

// Bucket is read-only. A forbidden or missing object is a *httpclient.StatusError.
type Bucket interface {
	// List yields every object whose name starts with prefix. If shallow, it
	// yields each directory below prefix, with a final slash, in place of its objects.
	List(ctx context.Context, prefix string, shallow bool) iter.Seq2[Object, error]
	// Open undoes a gzip Content-Encoding, so it may give more than the listed size.
	Open(ctx context.Context, name string) (io.ReadCloser, error)
}

// Object is one entry of a listing.
type Object struct {
	Name string
	Size int64
}
