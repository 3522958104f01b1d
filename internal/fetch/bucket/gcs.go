package bucket

import (
	"context"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"iter"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/flakesift/flakesift/internal/httpclient"
)

const (
	gcsEndpoint       = "https://storage.googleapis.com"
	gcsRequiredAccess = "the role roles/storage.objectViewer: set GOOGLE_APPLICATION_CREDENTIALS, or run `gcloud auth application-default login`"
	// maxPageBytes is far above a page of 1,000 names of the longest length.
	maxPageBytes = 16 << 20
)

type gcs struct {
	name, endpoint string
	anonymous      *http.Client
	// getAuthenticatedClient returns nil if there are no credentials.
	getAuthenticatedClient func() (*http.Client, error)
	isPrivate              atomic.Bool
}

// NewGCS returns a bucket that is read anonymously until a request is refused, so that expired
// credentials do not block a public bucket.
func NewGCS(name string, client *http.Client, getenv func(string) string) Bucket {
	b := &gcs{name: name, endpoint: gcsEndpoint, anonymous: client}
	b.getAuthenticatedClient = sync.OnceValues(func() (*http.Client, error) { return newGoogleClient(client, getenv) })
	if emulator := getenv("STORAGE_EMULATOR_HOST"); emulator != "" {
		if !strings.Contains(emulator, "://") {
			emulator = "http://" + emulator
		}
		b.endpoint = strings.TrimSuffix(strings.TrimSuffix(emulator, "/"), "/storage/v1")
		b.getAuthenticatedClient = func() (*http.Client, error) { return nil, nil }
	}
	return b
}

// get requests a path of the JSON API. A status error names the object by its gs:// URL.
func (b *gcs) get(ctx context.Context, object, path string) (io.ReadCloser, error) {
	client, private := b.anonymous, b.isPrivate.Load()
	if private {
		client, _ = b.getAuthenticatedClient() // private is only set once this has worked
	}
	resp, err := httpclient.Get(ctx, client, b.endpoint+"/storage/v1/b/"+url.PathEscape(b.name)+path, gcsRequiredAccess)
	if err == nil {
		return resp.Body, nil
	}
	statusErr, ok := errors.AsType[*httpclient.StatusError](err)
	if !ok {
		return nil, err
	}
	statusErr.URL = "gs://" + b.name + "/" + object
	if private || statusErr.Status != http.StatusUnauthorized && statusErr.Status != http.StatusForbidden {
		return nil, statusErr
	}
	authenticated, err := b.getAuthenticatedClient()
	if err != nil {
		return nil, fmt.Errorf("%w (%w)", statusErr, err)
	}
	if authenticated == nil {
		return nil, statusErr
	}
	b.isPrivate.Store(true)
	return b.get(ctx, object, path)
}

func (b *gcs) Open(ctx context.Context, name string) (io.ReadCloser, error) {
	return b.get(ctx, name, "/o/"+url.PathEscape(name)+"?alt=media")
}

type gcsPage struct {
	Items []struct {
		Name string `json:"name"`
		Size int64  `json:"size,string"`
	} `json:"items"`
	Prefixes      []string `json:"prefixes"`
	NextPageToken string   `json:"nextPageToken"`
}

func (b *gcs) List(ctx context.Context, prefix string, shallow bool) iter.Seq2[Object, error] {
	return func(yield func(Object, error) bool) {
		query := url.Values{"prefix": {prefix}, "fields": {"items(name,size),prefixes,nextPageToken"}}
		if shallow {
			query.Set("delimiter", "/")
		}
		for {
			page, err := b.getPage(ctx, query)
			if err != nil {
				yield(Object{}, err)
				return
			}
			for _, item := range page.Items {
				if !yield(Object(item), nil) {
					return
				}
			}
			for _, directory := range page.Prefixes {
				if !yield(Object{Name: directory}, nil) {
					return
				}
			}
			if page.NextPageToken == "" {
				return
			}
			query.Set("pageToken", page.NextPageToken)
		}
	}
}

func (b *gcs) getPage(ctx context.Context, query url.Values) (page gcsPage, err error) {
	prefix := query.Get("prefix")
	body, err := b.get(ctx, prefix, "/o?"+query.Encode())
	if err != nil {
		return page, err
	}
	defer body.Close()
	if err := json.UnmarshalRead(io.LimitReader(body, maxPageBytes), &page); err != nil {
		return page, fmt.Errorf("listing gs://%s/%s: %w", b.name, prefix, err)
	}
	if page.NextPageToken != "" && page.NextPageToken == query.Get("pageToken") {
		return page, fmt.Errorf("listing gs://%s/%s: the server repeats one page", b.name, prefix)
	}
	return page, nil
}
