package httpclient_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/flakesift/flakesift/internal/httpclient"
)

func startServer(t *testing.T, handle func(w http.ResponseWriter, r *http.Request, attempt int)) (string, *atomic.Int32) {
	t.Helper()
	var attemptCount atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		handle(w, r, int(attemptCount.Add(1)))
	}))
	t.Cleanup(server.Close)
	return server.URL, &attemptCount
}

func noSleep(context.Context, time.Duration) error { return nil }

func getText(ctx context.Context, client *http.Client, url string) (string, error) {
	resp, err := httpclient.Get(ctx, client, url, "a token")
	if err != nil {
		return "", err
	}
	defer resp.Body.Close()
	data, err := io.ReadAll(resp.Body)
	return string(data), err
}

func TestRetries(t *testing.T) {
	date := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	exhaustedHeaders := func(d time.Duration) map[string]string {
		return map[string]string{"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": fmt.Sprint(date.Add(d).Unix())}
	}
	for name, c := range map[string]struct {
		method, body string
		status       int
		header       map[string]string
		expected     int // 0 is a RateLimitError
		delay        time.Duration
	}{
		"bad gateway":       {method: "GET", status: 502, expected: 200},
		"POST not repeated": {method: "POST", status: 502, expected: 502},
		"POST rate limited": {method: "POST", status: 429, header: map[string]string{"Retry-After": "7"}, expected: 200, delay: 7 * time.Second},
		"date":              {method: "GET", status: 503, header: map[string]string{"Retry-After": date.Add(9 * time.Second).Format(http.TimeFormat)}, expected: 200, delay: 9 * time.Second},
		"reset soon":        {method: "GET", status: 403, header: exhaustedHeaders(20 * time.Second), expected: 200, delay: 21 * time.Second},
		"reset late":        {method: "GET", status: 403, header: exhaustedHeaders(time.Hour)},
		"secondary":         {method: "GET", status: 403, body: "You have exceeded a secondary rate limit", expected: 200, delay: time.Minute},
		"forbidden":         {method: "GET", status: 403, body: "no access", expected: 403},
	} {
		t.Run(name, func(t *testing.T) {
			url, _ := startServer(t, func(w http.ResponseWriter, r *http.Request, attempt int) {
				if sent, _ := io.ReadAll(r.Body); string(sent) != "payload" {
					t.Errorf("attempt %d sent %q", attempt, sent)
				}
				if attempt == 1 {
					w.Header().Set("Date", date.Format(http.TimeFormat))
					for key, value := range c.header {
						w.Header().Set(key, value)
					}
					w.WriteHeader(c.status)
				}
				fmt.Fprint(w, c.body)
			})
			var waited time.Duration
			client := httpclient.NewClient(httpclient.Options{Sleep: func(_ context.Context, d time.Duration) error { waited += d; return nil }})
			req, _ := http.NewRequest(c.method, url, strings.NewReader("payload"))
			resp, err := client.Do(req)
			if _, limited := errors.AsType[*httpclient.RateLimitError](err); limited && c.expected == 0 {
				return
			}
			if err != nil {
				t.Fatal(err)
			}
			defer resp.Body.Close()
			body, _ := io.ReadAll(resp.Body)
			if resp.StatusCode != c.expected || string(body) != c.body || waited.Truncate(time.Second) != c.delay {
				t.Errorf("got %d %q after %s", resp.StatusCode, body, waited)
			}
		})
	}
}

type withToken struct{ http.RoundTripper }

func (w withToken) RoundTrip(req *http.Request) (*http.Response, error) {
	req = req.Clone(req.Context())
	req.Header.Set("Authorization", "Bearer token")
	return w.RoundTripper.RoundTrip(req)
}

func TestCrossOriginRedirectHasNoTokenAndNoCost(t *testing.T) {
	blobs, _ := startServer(t, func(w http.ResponseWriter, r *http.Request, _ int) {
		fmt.Fprint(w, r.URL.RawQuery, r.Header.Get("Authorization"), r.Referer())
	})
	api, _ := startServer(t, func(w http.ResponseWriter, r *http.Request, _ int) {
		switch {
		case r.Header.Get("Authorization") == "":
			w.WriteHeader(http.StatusUnauthorized)
		case r.URL.Path == "/old":
			http.Redirect(w, r, "/new", http.StatusMovedPermanently)
		default:
			http.Redirect(w, r, blobs+"?sig=1", http.StatusFound)
		}
	})
	client := httpclient.NewClient(httpclient.Options{Budget: httpclient.NewBudget(2)})
	client.Transport = withToken{client.Transport}
	if actual, err := getText(t.Context(), client, api+"/old"); actual != "sig=1" || err != nil {
		t.Errorf("the other host saw %q, %v", actual, err)
	}
	if _, err := getText(t.Context(), client, api); !errors.Is(err, httpclient.ErrBudget) {
		t.Errorf("past the budget: %v", err)
	}
}

func TestErrorsHideSecrets(t *testing.T) {
	broken, _ := startServer(t, func(http.ResponseWriter, *http.Request, int) { panic(http.ErrAbortHandler) })
	api, _ := startServer(t, func(w http.ResponseWriter, r *http.Request, _ int) {
		if r.URL.Path == "/private" {
			w.WriteHeader(http.StatusNotFound)
			return
		}
		http.Redirect(w, r, broken+"/blob?sig=secret", http.StatusFound)
	})
	client := httpclient.NewClient(httpclient.Options{Sleep: noSleep})
	_, redirected := client.Get(api) //nolint:bodyclose // it fails
	_, direct := getText(t.Context(), client, broken+"/blob?sig=secret")
	_, refused := getText(t.Context(), client, strings.Replace(api, "//", "//me:secret@", 1)+"/private?sig=secret")
	for expected, err := range map[string]error{broken: redirected, "/blob": direct, api + "/private: 404 Not Found: check the URL; if it is private, it needs a token": refused} {
		t.Run(expected, func(t *testing.T) {
			if err == nil || strings.Contains(err.Error(), "secret") || !strings.Contains(err.Error(), expected) {
				t.Errorf("got %v, expected %q and no secret", err, expected)
			}
		})
	}
}

func TestInactivityTimeout(t *testing.T) {
	url, _ := startServer(t, func(w http.ResponseWriter, r *http.Request, _ int) {
		if r.URL.Path == "/body" {
			fmt.Fprint(w, "start")
			w.(http.Flusher).Flush()
		}
		<-r.Context().Done()
	})
	client := httpclient.NewClient(httpclient.Options{InactivityTimeout: 200 * time.Millisecond, Sleep: noSleep})
	for path, expected := range map[string]string{"/header": "timeout", "/body": "read timeout"} {
		t.Run(path, func(t *testing.T) {
			if _, err := getText(t.Context(), client, url+path); err == nil || !strings.Contains(err.Error(), expected) {
				t.Errorf("%s: %v", path, err)
			}
		})
	}
}

func TestCancellationInterruptsRetryDelay(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	url, attemptCount := startServer(t, func(w http.ResponseWriter, _ *http.Request, _ int) {
		w.Header().Set("Retry-After", "100")
		w.WriteHeader(http.StatusTooManyRequests)
		time.AfterFunc(20*time.Millisecond, cancel)
	})
	if _, err := getText(ctx, httpclient.NewClient(httpclient.Options{}), url); !errors.Is(err, context.Canceled) || attemptCount.Load() != 1 {
		t.Errorf("%v after %d attempts", err, attemptCount.Load())
	}
}

func TestDownloadResumesOnlyWithSameETag(t *testing.T) {
	for second, expected := range map[string]string{`"1"`: "0123456789", `"2"`: "0123"} {
		t.Run(second, func(t *testing.T) {
			url, _ := startServer(t, func(w http.ResponseWriter, _ *http.Request, attempt int) {
				w.Header().Set("Content-Length", "10")
				if attempt == 1 {
					w.Header().Set("ETag", `"1"`)
					fmt.Fprint(w, "0123")
					return
				}
				w.Header().Set("ETag", second)
				fmt.Fprint(w, "0123456789")
			})
			actual, err := getText(t.Context(), httpclient.NewClient(httpclient.Options{}), url)
			if actual != expected || (err == nil) != (len(expected) == 10) {
				t.Errorf("ETag %s: got %q, %v", second, actual, err)
			}
		})
	}
}
