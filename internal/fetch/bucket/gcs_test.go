package bucket

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/flakesift/flakesift/internal/fetch/bucket/buckettest"
	"github.com/flakesift/flakesift/internal/httpclient"
)

func TestGCSAuthenticatesOnlyAfterRefusal(t *testing.T) {
	endpoint := buckettest.GCS{Objects: map[string]string{"a": "content"}, Intercept: func(w http.ResponseWriter, r *http.Request) bool {
		switch private := strings.Contains(r.URL.Path, "/private/"); {
		case r.URL.Path == "/token":
			w.Header().Set("Content-Type", "application/json")
			fmt.Fprint(w, `{"access_token": "good", "token_type": "Bearer", "expires_in": 3600}`)
		case private != (r.Header.Get("Authorization") == "Bearer good"):
			w.WriteHeader(http.StatusUnauthorized)
		default:
			return false
		}
		return true
	}}.Start(t)
	gcloud := t.TempDir()
	key := filepath.Join(gcloud, "application_default_credentials.json")
	if err := os.WriteFile(key, fmt.Appendf(nil, `{"type": "authorized_user", "refresh_token": "r", "token_uri": %q}`, endpoint+"/token"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ bucket, variable, value, expected string }{
		{"public", "GOOGLE_OAUTH_ACCESS_TOKEN", "good", "content"},
		{"public", "GOOGLE_APPLICATION_CREDENTIALS", "gone.json", "content"},
		{"private", "GOOGLE_OAUTH_ACCESS_TOKEN", "good", "content"},
		{"private", "GOOGLE_APPLICATION_CREDENTIALS", key, "content"},
		{"private", "CLOUDSDK_CONFIG", gcloud, "content"},
		{"private", "GOOGLE_APPLICATION_CREDENTIALS", "gone.json", "gone.json"},
		{"private", "GOOGLE_OAUTH_ACCESS_TOKEN", "stale", "gs://private/a: 401 Unauthorized: it needs the role"},
		{"private", "", "", "gs://private/a: 401 Unauthorized: it needs the role"},
	} {
		t.Run(c.bucket, func(t *testing.T) {
			b := NewGCS(c.bucket, httpclient.NewClient(httpclient.Options{}), func(name string) string { return map[string]string{c.variable: c.value}[name] })
			b.(*gcs).endpoint = endpoint
			body, err := b.Open(t.Context(), "a")
			actual := fmt.Sprint(err)
			if err == nil {
				data, _ := io.ReadAll(body)
				body.Close()
				actual = string(data)
			}
			if !strings.Contains(actual, c.expected) {
				t.Errorf("%s with %s=%s: got %q, expected %q", c.bucket, c.variable, c.value, actual, c.expected)
			}
		})
	}
}
