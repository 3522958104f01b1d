package oci

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
	"time"

	ocispec "github.com/opencontainers/image-spec/specs-go/v1"
	"oras.land/oras-go/v2/content"
	"oras.land/oras-go/v2/content/file"
	"oras.land/oras-go/v2/registry/remote"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/fetch"
)

// newJobFacts returns the facts in a manifest, which has no commit, PR or result.
func newJobFacts(tag string, manifest ocispec.Manifest) ci.Job {
	job := ci.Job{System: ci.Konflux, Name: GetPipelineName(tag), Workflow: GetPipelineName(tag), Run: tag, Attempt: 1}
	// The push is a pipeline's last task.
	job.Finished, _ = time.Parse(time.RFC3339, manifest.Annotations[ocispec.AnnotationCreated])
	return job
}

// GetPipelineName returns a PipelineRun's name without its generated suffix.
func GetPipelineName(tag string) string {
	if name, _, _ := strings.CutLast(tag, "-"); name != "" {
		return name
	}
	return tag
}

func hasTitles(manifest ocispec.Manifest) bool {
	return slices.ContainsFunc(manifest.Layers, func(layer ocispec.Descriptor) bool { return getTitle(layer) != "" })
}

func getTitle(layer ocispec.Descriptor) string { return layer.Annotations[ocispec.AnnotationTitle] }

// getLayerName is empty for a directory, whose entries carry its name themselves.
func getLayerName(layer ocispec.Descriptor) string {
	if layer.Annotations[file.AnnotationUnpack] == "true" || getTitle(layer) == "" && strings.Contains(layer.MediaType, "tar") {
		return ""
	}
	return path.Clean("/" + cmp.Or(getTitle(layer), layer.Digest.String()))[1:]
}

func (f *Fetcher) newSource(repo *remote.Repository, job ci.Job, layers []ocispec.Descriptor) ci.Source {
	var files []ci.File
	for _, layer := range layers {
		name := getLayerName(layer)
		// A directory layer holds the results, so it is downloaded at any size.
		if name != "" && !fetch.ShouldDownload(&job, f.options.Config, name, layer.Size, "") {
			continue
		}
		files = append(files, ci.File{Name: name, Size: layer.Size, Remote: true, Open: func(ctx context.Context) (io.ReadCloser, error) {
			return openLayer(ctx, repo, layer)
		}})
	}
	return ci.Source{Job: job, Files: slices.Values(files), Tasks: assignTasks}
}

func openLayer(ctx context.Context, repo *remote.Repository, layer ocispec.Descriptor) (io.ReadCloser, error) {
	if err := layer.Digest.Validate(); err != nil {
		return nil, fmt.Errorf("the layer's digest: %w", err)
	}
	body, err := repo.Blobs().Fetch(ctx, layer)
	if err != nil {
		return nil, wrapError(repo, layer.Digest.String(), err)
	}
	return &verifyingBody{Closer: body, verifier: content.NewVerifyReader(body, layer)}, nil
}

// verifyingBody returns an error instead of io.EOF if the content does not match its digest.
type verifyingBody struct {
	io.Closer
	verifier *content.VerifyReader
}

func (v *verifyingBody) Read(p []byte) (int, error) {
	n, err := v.verifier.Read(p)
	if errors.Is(err, io.EOF) {
		if err := v.verifier.Verify(); err != nil {
			return n, fmt.Errorf("the layer does not match its descriptor: %w", err)
		}
	}
	return n, err
}
