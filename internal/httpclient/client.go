// Package httpclient is the HTTP client of the fetchers and of publishing. It implements retries,
// rate limits, inactivity timeouts and the redirect policy.
package httpclient

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"time"

	"github.com/sirupsen/logrus"
)

const (
	// defaultInactivityTimeout is far longer than a healthy server's response time, and short enough
	// that an unresponsive server does not exhaust a CI job's timeout.
	defaultInactivityTimeout = 30 * time.Second
	// maxIdleConnections covers every parallel download, so that a build of small
	// files does not pay a TLS handshake for each.
	maxIdleConnections = 128
	maxRedirects       = 10
)

// Options configures a client. The zero value is valid.
type Options struct {
	Log logrus.FieldLogger
	// Budget is charged for each request, retries included. A redirect to another host is a download
	// and is not charged.
	Budget *Budget
	// InactivityTimeout limits the wait for response headers and for each read. Zero means 30 seconds.
	InactivityTimeout time.Duration
	// Sleep waits between attempts. Nil means the package's Sleep.
	Sleep func(context.Context, time.Duration) error
}

// NewClient returns a client that retries an idempotent request after a transient failure, and any
// request that was rejected by a rate limit.
//
// Authorization never follows a redirect to another scheme, host or port, even
// when a wrapper around the client's Transport adds it. The query of a
// redirect's target appears in no error; Get does the same for a first request.
func NewClient(options Options) *http.Client {
	options.InactivityTimeout = cmp.Or(options.InactivityTimeout, defaultInactivityTimeout)
	if options.Sleep == nil {
		options.Sleep = Sleep
	}
	if options.Log == nil {
		discardLogger := logrus.New()
		discardLogger.SetOutput(io.Discard)
		options.Log = discardLogger
	}
	base := http.DefaultTransport.(*http.Transport).Clone()
	base.MaxIdleConns, base.MaxIdleConnsPerHost = maxIdleConnections, maxIdleConnections
	base.ResponseHeaderTimeout = options.InactivityTimeout
	return &http.Client{Transport: &transport{Options: options, base: base}, CheckRedirect: moveQueryToContext}
}

// Get returns the response to a GET request if its status is 2xx. Any other status is a
// *StatusError that names need, the token or permission that address requires.
func Get(ctx context.Context, client *http.Client, address, need string) (*http.Response, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, stripQuery(err)
	}
	resp, err := client.Do(req)
	if err != nil {
		return nil, stripQuery(err)
	}
	if resp.StatusCode >= http.StatusMultipleChoices {
		discardResponse(resp)
		return nil, &StatusError{URL: address, Status: resp.StatusCode, Need: need}
	}
	return resp, nil
}

func stripQuery(err error) error {
	if typedErr, ok := errors.AsType[*url.Error](err); ok {
		typedErr.URL = SanitizeURL(typedErr.URL)
	}
	return err
}

type queryContextKey struct{}

// moveQueryToContext moves a redirect's query, which may be a signature, from the URL
// to the context, where the transport finds it. net/http quotes the URL in its
// errors and in the next Referer.
func moveQueryToContext(req *http.Request, via []*http.Request) error {
	if len(via) >= maxRedirects {
		return http.ErrUseLastResponse
	}
	*req = *req.WithContext(context.WithValue(req.Context(), queryContextKey{}, req.URL.RawQuery))
	req.URL.RawQuery = ""
	req.Header.Del("Referer")
	return nil
}

// isCrossOrigin reports whether any redirect changed the request's scheme, host or port.
func isCrossOrigin(req *http.Request) bool {
	for hop := req; hop.Response != nil && hop.Response.Request != nil; {
		hop = hop.Response.Request
		if hop.URL.Scheme != req.URL.Scheme || hop.URL.Host != req.URL.Host {
			return true
		}
	}
	return false
}

// Sleep waits for d, or until ctx ends.
func Sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
