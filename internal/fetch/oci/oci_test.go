package oci

import (
	"encoding/json/v2"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/opencontainers/go-digest"
	ocispec "github.com/opencontainers/image-spec/specs-go/v1"
	"oras.land/oras-go/v2/content/file"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/fetch"
)

func newFetcher(env map[string]string) *Fetcher {
	return New(fetch.Options{Getenv: func(name string) string { return env[name] }})
}

func fetchOne(t *testing.T, f *Fetcher, ref string) ci.Source {
	t.Helper()
	fetched, err := f.Fetch(t.Context(), ref)
	if err != nil {
		t.Fatal(err)
	}
	return fetched.Sources[0]
}

// startRegistry returns a repository whose tag e2e-abcde has a layer for each title,
// with the title as its content. It serves other bytes for the layer "forged".
func startRegistry(t *testing.T, titles ...string) string {
	var manifest ocispec.Manifest
	blobs := map[string]string{}
	for _, title := range titles {
		layer := ocispec.Descriptor{Digest: digest.FromString(title), Size: int64(len(title)),
			Annotations: map[string]string{ocispec.AnnotationTitle: title, file.AnnotationUnpack: fmt.Sprint(title == ".")}}
		manifest.Layers, blobs[layer.Digest.String()] = append(manifest.Layers, layer), strings.Replace(title, "forged", "FORGED", 1)
	}
	data, _ := json.Marshal(manifest)
	blobs["e2e-abcde"] = string(data)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		blob, ok := blobs[path.Base(r.URL.Path)]
		if !ok {
			w.WriteHeader(http.StatusNotFound)
		}
		w.Header().Set("Content-Type", ocispec.MediaTypeImageManifest)
		fmt.Fprint(w, blob)
	}))
	t.Cleanup(server.Close)
	return strings.Replace(server.URL, "http", "oci", 1) + "/team/artifacts"
}

func TestLayers(t *testing.T) {
	source := fetchOne(t, newFetcher(nil), startRegistry(t, ".", "../e2e/junit.xml", "forged")+":e2e-abcde")
	actual := map[string]string{}
	for f := range source.Files {
		body, err := f.Open(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		data, err := io.ReadAll(body)
		body.Close()
		if actual[f.Name] = string(data); err != nil {
			actual[f.Name] = err.Error()
		}
	}
	expected := map[string]string{"": ".", "e2e/junit.xml": "../e2e/junit.xml", "forged": "the layer does not match its descriptor: mismatched digest"}
	if diff := cmp.Diff(expected, actual); diff != "" || source.Tasks == nil || source.Job.Run != "e2e-abcde" {
		t.Errorf("%+v\n%s", source, diff)
	}
}

func TestFetchErrors(t *testing.T) {
	repo := startRegistry(t)
	for ref, expected := range map[string]string{
		repo:                "has no tag",
		repo + ":gone":      repo + ":gone: 404 Not Found (it may have expired): check the URL; if it is private, it needs pull access",
		repo + ":e2e-abcde": "is an image or an index",
		"oci://nothing":     "is not of the form",
	} {
		t.Run(ref, func(t *testing.T) {
			if _, err := newFetcher(nil).Fetch(t.Context(), ref); err == nil || !strings.Contains(err.Error(), expected) {
				t.Errorf("%s: got %v", ref, err)
			}
		})
	}
}

func TestPlainHTTPOnLoopbackOnly(t *testing.T) {
	for host, expected := range map[string]bool{"localhost:5000": true, "[::1]:5000": true, "127.0.0.1": true, "localhost.example": false, "192.0.2.1:80": false} {
		t.Run(host, func(t *testing.T) {
			if repo, err := newFetcher(nil).openRepository("oci://" + host + "/a:b"); err != nil || repo.PlainHTTP != expected {
				t.Errorf("%s: %+v, %v", host, repo, err)
			}
		})
	}
}

func TestTasks(t *testing.T) {
	expected := map[string]string{
		"raw/junit.xml":                           "raw",
		"e2e-raw/pods/api.log":                    "e2e-raw",
		"e2e-graph.tar.gz/junit.xml":              "e2e-graph",
		"tekton-logs/group-x7k2p-e2e-raw.log":     "e2e-raw",
		"tekton-logs/group-x7k2p-e2e-raw-gpu.log": "",
		"README.md":                               "",
		".git/HEAD":                               "",
	}
	names := slices.Collect(maps.Keys(expected))
	for i, task := range assignTasks(names) {
		if task != expected[names[i]] {
			t.Errorf("%s belongs to %q", names[i], task)
		}
	}
}
