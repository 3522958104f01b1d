// Package buckettest is a Google Cloud Storage bucket on loopback, for tests.
package buckettest

import (
	"compress/gzip"
	"encoding/json/v2"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// GCS serves the same objects under every bucket name. As Prow's uploads are,
// those whose names end in .txt or .log are gzip-encoded.
type GCS struct {
	Objects  map[string]string
	PageSize int
	// Intercept, if set, sees each request first, and reports whether it answered it.
	Intercept func(http.ResponseWriter, *http.Request) bool
}

// Start serves until the test ends, and returns a value for STORAGE_EMULATOR_HOST.
func (g GCS) Start(tb testing.TB) string {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /storage/v1/b/{bucket}/o", g.list)
	mux.HandleFunc("GET /storage/v1/b/{bucket}/o/{name}", g.get)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if g.Intercept == nil || !g.Intercept(w, r) {
			mux.ServeHTTP(w, r)
		}
	}))
	tb.Cleanup(server.Close)
	return server.URL
}

func (g GCS) get(w http.ResponseWriter, r *http.Request) {
	name := r.PathValue("name")
	content, ok := g.Objects[name]
	switch {
	case !ok:
		http.NotFound(w, r)
	case (strings.HasSuffix(name, ".txt") || strings.HasSuffix(name, ".log")) && r.Header.Get("Accept-Encoding") == "gzip":
		w.Header().Set("Content-Encoding", "gzip")
		packed, _ := gzip.NewWriterLevel(w, gzip.BestSpeed)
		defer packed.Close()
		_, _ = io.WriteString(packed, content)
	default:
		_, _ = io.WriteString(w, content)
	}
}

func (g GCS) list(w http.ResponseWriter, r *http.Request) {
	found, prefix := map[string]bool{}, r.FormValue("prefix")
	for name := range g.Objects {
		if rest, ok := strings.CutPrefix(name, prefix); ok {
			if r.FormValue("delimiter") != "" {
				name = prefix + strings.SplitAfter(rest, "/")[0]
			}
			found[name] = name > r.FormValue("pageToken")
		}
	}
	maps.DeleteFunc(found, func(_ string, ahead bool) bool { return !ahead })
	var page struct {
		Items    []map[string]string `json:"items,omitempty"`
		Prefixes []string            `json:"prefixes,omitempty"`
		Next     string              `json:"nextPageToken,omitempty"`
	}
	names := slices.Sorted(maps.Keys(found))
	if len(names) > g.PageSize {
		names = names[:g.PageSize]
		page.Next = names[len(names)-1]
	}
	for _, name := range names {
		if content, ok := g.Objects[name]; ok {
			page.Items = append(page.Items, map[string]string{"name": name, "size": strconv.Itoa(len(content))})
		} else {
			page.Prefixes = append(page.Prefixes, name)
		}
	}
	_ = json.MarshalWrite(w, page)
}
