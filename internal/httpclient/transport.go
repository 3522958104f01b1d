package httpclient

import (
	"cmp"
	"context"
	"io"
	"net/http"
	"time"
)

// minWarningDelay is the retry delay above which the retry is logged as a warning.
const minWarningDelay = 3 * time.Second

type transport struct {
	Options
	base http.RoundTripper
}

func (t *transport) RoundTrip(req *http.Request) (*http.Response, error) {
	resp, err := t.sendWithRetry(req)
	if err != nil {
		return nil, err
	}
	if etag := resp.Header.Get("ETag"); etag != "" && req.Method == http.MethodGet && resp.StatusCode == http.StatusOK {
		resp.Body = &resumingBody{ReadCloser: resp.Body, transport: t, req: req, etag: etag}
	}
	return resp, nil
}

// sendWithRetry sends req until decideRetry declines or maxAttempts is reached.
func (t *transport) sendWithRetry(req *http.Request) (*http.Response, error) {
	ctx, body := req.Context(), req.Body
	for attempt := 1; ; attempt++ {
		resp, err := t.sendOnce(req, body)
		if ctx.Err() != nil {
			discardResponse(resp)
			return nil, ctx.Err()
		}
		decision := decideRetry(req, resp, err, attempt)
		if !decision.shouldRetry || attempt == maxAttempts || decision.delay > maxRetryDelay || !isReplayable(req) {
			if decision.isRateLimited {
				discardResponse(resp)
				return nil, &RateLimitError{Wait: decision.delay}
			}
			return resp, err
		}
		discardResponse(resp)
		logf := t.Log.Debugf
		if decision.delay > minWarningDelay {
			logf = t.Log.Warnf
		}
		logf("%s: %s; retrying in %s", SanitizeURL(req.URL.String()), decision.reason, decision.delay.Round(time.Second/10))
		if err := t.Sleep(ctx, decision.delay); err != nil {
			return nil, err
		}
		if req.GetBody != nil {
			if body, err = req.GetBody(); err != nil {
				return nil, err
			}
		}
	}
}

// sendOnce makes one attempt.
func (t *transport) sendOnce(req *http.Request, body io.ReadCloser) (*http.Response, error) {
	crossOrigin := isCrossOrigin(req)
	if !crossOrigin {
		if err := t.Budget.Spend(); err != nil {
			if body != nil {
				body.Close()
			}
			return nil, err
		}
	}
	ctx, cancel := context.WithCancelCause(req.Context())
	out := req.Clone(ctx)
	out.Body = body
	out.Header.Set("User-Agent", cmp.Or(out.UserAgent(), "flakesift"))
	if query, ok := ctx.Value(queryContextKey{}).(string); ok {
		out.URL.RawQuery = query
	}
	if crossOrigin {
		out.Header.Del("Authorization")
		out.Header.Del("X-Amz-Security-Token")
	}
	resp, err := t.base.RoundTrip(out)
	if err != nil {
		cancel(nil)
		return nil, err
	}
	t.Log.Debugf("%s %s: %d", req.Method, SanitizeURL(req.URL.String()), resp.StatusCode)
	resp.Request = req
	resp.Body = &timeoutBody{ReadCloser: resp.Body, ctx: ctx, cancel: cancel, timeout: t.InactivityTimeout}
	return resp, nil
}

func isReplayable(req *http.Request) bool {
	return req.Body == nil || req.Body == http.NoBody || req.GetBody != nil
}

// discardResponse closes a response, draining a short body so that the connection is reused.
func discardResponse(resp *http.Response) {
	if resp != nil {
		_, _ = io.CopyN(io.Discard, resp.Body, maxErrorBodyBytes)
		resp.Body.Close()
	}
}
