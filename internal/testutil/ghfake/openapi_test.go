//go:build integration

package ghfake

import (
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
)

// TestValidateExchange shows that the check, which every other test relies on, can fail.
func TestValidateExchange(t *testing.T) {
	spec := os.Getenv("FLAKESIFT_TEST_OPENAPI")
	if spec == "" {
		t.Fatal("set FLAKESIFT_TEST_OPENAPI, as .ci/services/openapi.sh does")
	}
	for _, test := range []struct{ request, requestBody, reply, expected string }{
		{"GET /issues?state=all", "", `[{"number":1}]`, ""},
		{"GET /tickets", "", "", "no operation"},
		{"GET /issues?colour=red", "", "", "no parameter"},
		{"GET /issues?state=stale", "", "", "allowed values"},
		{"POST /issues", `{"body":"b"}`, "", "title"},
		{"POST /issues", `{"title":"t","colour":"red"}`, "", "no property"},
		{"GET /issues", "", `[{"job_id":1}]`, "no property"},
		{"GET /issues", "", `[{"user":{"id":"1"}}]`, "reply.0.user.id"},
	} {
		t.Run(test.request, func(t *testing.T) {
			method, target, _ := strings.Cut(test.request, " ")
			req := httptest.NewRequest(method, target, strings.NewReader(test.requestBody))
			req.Header.Set("Content-Type", "application/json")
			call := Call{Request: req, body: []byte(test.requestBody), params: map[string]string{"owner": "acme", "repo": "shop"}}
			err := validateExchange(spec, route{method: method, path: repoRoute + req.URL.Path}, call, http.StatusOK, []byte(test.reply))
			if (err == nil) != (test.expected == "") || err != nil && !strings.Contains(err.Error(), test.expected) {
				t.Errorf("%s: %v, expected %q", test.request, err, test.expected)
			}
		})
	}
}
