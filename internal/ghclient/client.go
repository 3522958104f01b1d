// Package ghclient builds the GitHub client that fetching and publishing share. It decides which
// host receives the token, and converts API errors to messages that name the missing permission.
package ghclient

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/google/go-github/v93/github"
	"github.com/sirupsen/logrus"

	"github.com/flakesift/flakesift/internal/httpclient"
)

// PageSize is the most items that GitHub returns at once.
const PageSize = 100

// FullPages returns list options with the maximum page size.
func FullPages() *github.ListOptions { return &github.ListOptions{PerPage: PageSize} }

// Options configures a client.
type Options struct {
	Getenv func(string) string
	Log    logrus.FieldLogger
	// Budget limits API requests. Nil is no limit.
	Budget *httpclient.Budget
	// URL is a web page on the target server, such as a job's. Empty means the configured server. Any
	// other server does not receive the token.
	URL string
	// Sleep waits between attempts. Nil means httpclient.Sleep.
	Sleep func(context.Context, time.Duration) error
}

// Client is a go-github client for one host. Pass its errors through Explain.
type Client struct {
	*github.Client
	Host Host

	token string
	// isOtherHost is set when Host is not the configured one.
	isOtherHost bool
	// useSmallJobPages is set once a listing of jobs has failed at PageSize.
	useSmallJobPages atomic.Bool
}

// New returns a client that authenticates with GITHUB_TOKEN or GH_TOKEN.
func New(options Options) (*Client, error) {
	host, err := Configured(options.Getenv)
	if err != nil {
		return nil, err
	}
	c := &Client{Host: host}
	if options.URL != "" {
		page, err := url.Parse(options.URL)
		if err != nil || page.Host == "" {
			return nil, fmt.Errorf("%q is not a page on a GitHub server", options.URL)
		}
		if !host.contains(page) {
			c.Host, c.isOtherHost = newHost(normalizeOrigin(page)), true
		}
	}
	if !c.isOtherHost {
		c.token = cmp.Or(strings.TrimSpace(options.Getenv("GITHUB_TOKEN")), strings.TrimSpace(options.Getenv("GH_TOKEN")))
	}
	base, err := url.Parse(c.Host.API + "/")
	if err != nil {
		return nil, err
	}
	api := httpclient.NewClient(httpclient.Options{Log: options.Log, Budget: options.Budget, Sleep: options.Sleep})
	api.Transport = authTransport{next: api.Transport, api: normalizeOrigin(base), token: c.token}
	// The transport waits for a rate limit's near reset, where go-github would refuse the request.
	c.Client, err = github.NewClient(github.WithHTTPClient(api), github.WithURLs(new(base.String()), nil),
		github.WithUserAgent("flakesift"), github.WithDisableRateLimitCheck())
	return c, err
}

// authTransport adds the token to API requests, but not to redirects. go-github's WithAuthToken
// would also add it to redirects within the API's host.
type authTransport struct {
	next       http.RoundTripper
	api, token string
}

func (a authTransport) RoundTrip(req *http.Request) (*http.Response, error) {
	if a.token != "" && req.Response == nil && normalizeOrigin(req.URL) == a.api {
		req = req.Clone(req.Context())
		req.Header.Set("Authorization", "Bearer "+a.token)
	}
	return a.next.RoundTrip(req)
}

// Collect returns every item of a listing, or its error as Explain gives it.
func (c *Client) Collect[T any](listing iter.Seq2[T, error], permission string) ([]T, error) {
	var items []T
	for item, err := range listing {
		if err != nil {
			return nil, c.Explain(err, permission)
		}
		items = append(items, item)
	}
	return items, nil
}
