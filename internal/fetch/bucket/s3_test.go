package bucket

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

// regionalS3 answers in process as AWS does for a bucket in eu-west-1, and records the hosts asked.
type regionalS3 struct{ hosts []string }

func (s *regionalS3) RoundTrip(req *http.Request) (*http.Response, error) {
	s.hosts = append(s.hosts, req.URL.Host)
	w := httptest.NewRecorder()
	w.Header().Set("Last-Modified", "Mon, 02 Jan 2006 15:04:05 GMT")
	switch {
	case req.URL.Query().Has("location"):
		w.WriteHeader(http.StatusForbidden)
		fmt.Fprint(w, "<Error><Code>AccessDenied</Code></Error>")
	case !strings.Contains(req.Header.Get("Authorization"), "/eu-west-1/"):
		w.WriteHeader(http.StatusBadRequest)
		fmt.Fprint(w, "<Error><Code>AuthorizationHeaderMalformed</Code><Region>eu-west-1</Region></Error>")
	case req.URL.Query().Has("list-type"):
		fmt.Fprint(w, "<ListBucketResult><Contents><Key>a</Key><Size>7</Size></Contents></ListBucketResult>")
	default:
		fmt.Fprint(w, "content")
	}
	return w.Result(), nil
}

func TestS3Region(t *testing.T) {
	for name, test := range map[string]struct {
		region               string
		expectedRequestCount int
	}{
		"AWS_REGION is the bucket's": {"eu-west-1", 2},
		"AWS_REGION is another":      {"us-west-2", 3},
		"AWS_REGION is unset":        {"", 4},
	} {
		t.Run(name, func(t *testing.T) {
			server, env := &regionalS3{}, map[string]string{"AWS_REGION": test.region, "AWS_ACCESS_KEY_ID": "id", "AWS_SECRET_ACCESS_KEY": "secret"}
			b, err := NewS3("results", &http.Client{Transport: server}, func(name string) string { return env[name] })
			if err != nil {
				t.Fatal(err)
			}
			content := ""
			for object, err := range b.List(t.Context(), "", false) {
				if err != nil {
					t.Fatal(err)
				}
				body, err := b.Open(t.Context(), object.Name)
				if err != nil {
					t.Fatal(err)
				}
				data, _ := io.ReadAll(body)
				body.Close()
				content += string(data)
			}
			if content != "content" || len(server.hosts) != test.expectedRequestCount || !strings.Contains(server.hosts[0], test.region) {
				t.Errorf("read %q from %q, expected %d requests", content, server.hosts, test.expectedRequestCount)
			}
		})
	}
}
