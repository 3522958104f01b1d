// Package oci fetches the artifacts that a Konflux or Tekton pipeline pushes to
// a registry with oras.
package oci

import (
	"context"
	"encoding/json/v2"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"path/filepath"
	"strings"
	"sync"

	ocispec "github.com/opencontainers/image-spec/specs-go/v1"
	"oras.land/oras-go/v2/content"
	"oras.land/oras-go/v2/errdef"
	"oras.land/oras-go/v2/registry"
	"oras.land/oras-go/v2/registry/remote"
	"oras.land/oras-go/v2/registry/remote/auth"
	"oras.land/oras-go/v2/registry/remote/credentials"
	"oras.land/oras-go/v2/registry/remote/errcode"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/fetch"
	"github.com/flakesift/flakesift/internal/httpclient"
)

const (
	scheme = "oci://"
	// maxManifestBytes is the most that the distribution specification asks registries to take.
	maxManifestBytes = 4 << 20
)

// Fetcher is a fetch.Fetcher, Locator and Lister.
type Fetcher struct {
	options fetch.Options
	client  func() *auth.Client
}

// New returns a fetcher. Registries have no hourly quota, so it spends no budget.
func New(options fetch.Options) *Fetcher {
	return &Fetcher{options: options, client: sync.OnceValue(func() *auth.Client {
		return &auth.Client{
			Client:     httpclient.NewClient(httpclient.Options{Log: options.Log}),
			Cache:      auth.NewCache(),
			Credential: dockerCredential(options.Getenv),
		}
	})}
}

// dockerCredential reads Docker's store, and runs its helpers, only when a registry asks.
func dockerCredential(getenv func(string) string) auth.CredentialFunc {
	return func(ctx context.Context, host string) (auth.Credential, error) {
		dir := getenv("DOCKER_CONFIG")
		for _, variable := range []string{"HOME", "USERPROFILE"} {
			if home := getenv(variable); dir == "" && home != "" {
				dir = filepath.Join(home, ".docker")
			}
		}
		if dir == "" {
			return auth.EmptyCredential, nil
		}
		store, err := credentials.NewStore(filepath.Join(dir, "config.json"), credentials.StoreOptions{})
		if err != nil {
			return auth.EmptyCredential, err
		}
		return credentials.Credential(store)(ctx, host)
	}
}

// Supports reports whether ref starts with oci://.
func (*Fetcher) Supports(ref string) bool { return strings.HasPrefix(ref, scheme) }

// Locate returns the reference with its tag or digest as a last path element,
// so that allowing a repository allows all that it holds.
func (*Fetcher) Locate(ref string) string {
	parsed, err := registry.ParseReference(strings.TrimPrefix(ref, scheme))
	if err != nil {
		return httpclient.SanitizeURL(ref)
	}
	return scheme + parsed.Registry + "/" + parsed.Repository + "/:" + parsed.Reference
}

// Fetch returns the artifact as one source, whose directories are its jobs.
func (f *Fetcher) Fetch(ctx context.Context, ref string) (fetch.Fetched, error) {
	repo, err := f.openRepository(ref)
	if err != nil {
		return fetch.Fetched{}, err
	}
	tag := repo.Reference.Reference
	if tag == "" {
		return fetch.Fetched{}, fmt.Errorf("%s has no tag: add the PipelineRun's name, as in %[1]s:e2e-x7k2p", ref)
	}
	manifest, err := readManifest(ctx, repo, tag)
	if err != nil {
		return fetch.Fetched{}, err
	}
	if len(manifest.Layers) == 0 || manifest.Config.MediaType == ocispec.MediaTypeImageConfig && !hasTitles(manifest) {
		return fetch.Fetched{}, fmt.Errorf("%s is an image or an index, not files pushed with oras", ref)
	}
	return fetch.Fetched{Sources: []ci.Source{f.newSource(repo, newJobFacts(tag, manifest), manifest.Layers)}}, nil
}

func (f *Fetcher) openRepository(ref string) (*remote.Repository, error) {
	repo, err := remote.NewRepository(strings.TrimPrefix(ref, scheme))
	if err != nil {
		return nil, fmt.Errorf("%s is not of the form oci://registry/repository:tag", httpclient.SanitizeURL(ref))
	}
	host := (&url.URL{Host: repo.Reference.Registry}).Hostname()
	repo.Client, repo.PlainHTTP = f.client(), host == "localhost" || net.ParseIP(host).IsLoopback()
	return repo, nil
}

func readManifest(ctx context.Context, repo *remote.Repository, tag string) (manifest ocispec.Manifest, err error) {
	defer func() {
		if err != nil {
			err = wrapError(repo, tag, err)
		}
	}()
	descriptor, body, err := repo.FetchReference(ctx, tag)
	if err != nil {
		return manifest, err
	}
	defer body.Close()
	if descriptor.Size > maxManifestBytes {
		return manifest, fmt.Errorf("its manifest is larger than the limit of %d MiB", maxManifestBytes>>20)
	}
	data, err := content.ReadAll(body, descriptor)
	if err != nil {
		return manifest, err
	}
	err = json.Unmarshal(data, &manifest)
	return manifest, err
}

// formatRef is the oci:// URL of a tag or digest, or with neither, of the repository.
func formatRef(repo *remote.Repository, tag string) string {
	ref := repo.Reference
	ref.Reference = tag
	return scheme + ref.String()
}

func wrapError(repo *remote.Repository, tag string, err error) error {
	statusErr := &httpclient.StatusError{URL: formatRef(repo, tag), Need: "pull access: run `docker login " + repo.Reference.Registry + "`"}
	switch reply, isResponse := errors.AsType[*errcode.ErrorResponse](err); {
	case isResponse:
		statusErr.Status = reply.StatusCode
	case errors.Is(err, errdef.ErrNotFound):
		statusErr.Status, statusErr.Message = http.StatusNotFound, "it may have expired"
	case errors.Is(err, auth.ErrBasicCredentialNotFound):
		statusErr.Status = http.StatusUnauthorized
	default:
		return fmt.Errorf("%s: %w", statusErr.URL, err)
	}
	return statusErr
}
