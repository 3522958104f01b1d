package httpclient

import (
	"bytes"
	"crypto/tls"
	"errors"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"strconv"
	"time"
)

const (
	// maxRetryDelay covers GitHub's secondary rate limits. The hourly limit is not waited for: it is a
	// RateLimitError.
	maxRetryDelay = 2 * time.Minute
	// secondaryLimitDelay is GitHub's documented delay for a response without Retry-After.
	secondaryLimitDelay = time.Minute

	// Five attempts with exponential backoff cover a server restart of a few seconds.
	maxAttempts    = 5
	initialBackoff = 300 * time.Millisecond
	// maxTimeoutAttempts is lower because each attempt takes a whole timeout.
	maxTimeoutAttempts = 2

	// maxErrorBodyBytes holds any API's error message.
	maxErrorBodyBytes = 4 << 10
)

// retryDecision says whether and when to repeat a request.
type retryDecision struct {
	shouldRetry   bool
	isRateLimited bool
	delay         time.Duration
	reason        string
}

func decideRetry(req *http.Request, resp *http.Response, err error, attempt int) retryDecision {
	backoff := initialBackoff << (attempt - 1)
	backoff += rand.N(backoff / 2) // jitter, so that parallel downloads do not retry together
	if err != nil {
		return retryDecision{shouldRetry: isIdempotent(req) && isTransient(err, attempt), delay: backoff, reason: err.Error()}
	}
	// A rate-limited request had no effect, so even a POST is safe to repeat.
	if delay, ok := parseRateLimit(resp); ok {
		return retryDecision{shouldRetry: true, isRateLimited: true, delay: max(delay, backoff), reason: "rate limited"}
	}
	switch resp.StatusCode {
	case http.StatusRequestTimeout, http.StatusInternalServerError, http.StatusBadGateway,
		http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		delay, _ := parseRetryAfter(resp)
		return retryDecision{shouldRetry: isIdempotent(req), delay: max(delay, backoff), reason: http.StatusText(resp.StatusCode)}
	}
	return retryDecision{}
}

func isIdempotent(req *http.Request) bool {
	switch req.Method {
	case "", http.MethodGet, http.MethodHead, http.MethodPut, http.MethodDelete:
		return true
	}
	return false
}

func isTransient(err error, attempt int) bool {
	if dns, ok := errors.AsType[*net.DNSError](err); ok && dns.IsNotFound {
		return false
	}
	if typedErr, ok := errors.AsType[net.Error](err); ok && typedErr.Timeout() {
		return attempt < maxTimeoutAttempts
	}
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	_, notTLS := errors.AsType[tls.RecordHeaderError](err)
	return !untrusted && !notTLS && !errors.Is(err, ErrBudget)
}

// parseRateLimit reports whether the reply is a rate limit, which GitHub also sends
// as 403, and the wait that it asks for.
func parseRateLimit(resp *http.Response) (time.Duration, bool) {
	if resp.StatusCode != http.StatusForbidden && resp.StatusCode != http.StatusTooManyRequests {
		return 0, false
	}
	if delay, ok := parseRetryAfter(resp); ok {
		return delay, true
	}
	reset, err := strconv.ParseInt(resp.Header.Get("X-RateLimit-Reset"), 10, 64)
	if err == nil && resp.Header.Get("X-RateLimit-Remaining") == "0" {
		return time.Unix(reset+1, 0).Sub(getServerTime(resp)), true
	}
	if bytes.Contains(peekBody(resp), []byte("secondary rate limit")) {
		return secondaryLimitDelay, true
	}
	return 0, resp.StatusCode == http.StatusTooManyRequests
}

func parseRetryAfter(resp *http.Response) (time.Duration, bool) {
	value := resp.Header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(value, 10, 32); err == nil {
		return time.Duration(seconds) * time.Second, true
	}
	if when, err := http.ParseTime(value); err == nil {
		return when.Sub(getServerTime(resp)), true
	}
	return 0, false
}

// getServerTime prefers the Date header, so that local clock skew does not change a delay.
func getServerTime(resp *http.Response) time.Time {
	if date, err := http.ParseTime(resp.Header.Get("Date")); err == nil {
		return date
	}
	return time.Now()
}

// peekBody returns the start of the body without consuming it.
func peekBody(resp *http.Response) []byte {
	start, _ := io.ReadAll(io.LimitReader(resp.Body, maxErrorBodyBytes))
	resp.Body = struct {
		io.Reader
		io.Closer
	}{io.MultiReader(bytes.NewReader(start), resp.Body), resp.Body}
	return start
}
