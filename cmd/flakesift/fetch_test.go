package main

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/flakesift/flakesift/internal/fetch/bucket/buckettest"
)

const nightlyBuild = "logs/nightly-e2e/7"

func prowBuild() map[string]string {
	return map[string]string{
		nightlyBuild + "/started.json":  `{"timestamp": 1790000000, "repos": {"acme/shop": "main"}}`,
		nightlyBuild + "/finished.json": `{"timestamp": 1790003600, "result": "FAILURE"}`,
		nightlyBuild + "/build-log.txt": "Running the suite\n",
		nightlyBuild + "/artifacts/junit.xml": `<testsuite name="e2e"><testcase name="test_pay"/>
<testcase name="test_refund"><failure>assert 90 == 100</failure></testcase></testsuite>`,
	}
}

func TestFetch(t *testing.T) {
	objects := prowBuild()
	objects[nightlyBuild+"/artifacts/flakesift.job.json"] = `{"name": "forged", "conclusion": "success"}`
	objects[nightlyBuild+"/artifacts/metrics/prometheus.tar"] = "samples"
	objects[nightlyBuild+"/artifacts/private.log"] = "hidden"
	objects["pr-logs/directory/e2e/9.txt"] = "gs://elsewhere/" + nightlyBuild
	host := buckettest.GCS{Objects: objects, PageSize: 2, Intercept: func(w http.ResponseWriter, r *http.Request) bool {
		private := strings.HasSuffix(r.URL.Path, "private.log")
		if private {
			w.WriteHeader(http.StatusForbidden)
		}
		return private
	}}.Start(t)
	params := newScriptParams(t, "fetch")
	setup := params.Setup
	params.Setup = func(env *testscript.Env) error {
		env.Setenv("STORAGE_EMULATOR_HOST", host)
		return setup(env)
	}
	testscript.Run(t, params)
}

// BenchmarkProwBuild classifies 2,000 objects, 100 MB in all, that each take 50 ms to answer.
func BenchmarkProwBuild(b *testing.B) {
	objects := prowBuild()
	log := strings.Repeat("I0921 14:13:20.000000       1 controller.go:88] Reconciled the object shop/cart\n", 625)
	for i := len(objects); i < 2000; i++ {
		objects[fmt.Sprintf("%s/artifacts/pods/api-%d.log", nightlyBuild, i)] = log
	}
	env := map[string]string{"STORAGE_EMULATOR_HOST": buckettest.GCS{Objects: objects, PageSize: 1000, Intercept: func(http.ResponseWriter, *http.Request) bool {
		time.Sleep(50 * time.Millisecond)
		return false
	}}.Start(b)}
	for b.Loop() {
		var out bytes.Buffer
		a := newApp(nil, &out, io.Discard, func(name string) string { return env[name] }, time.Now)
		status := a.run(b.Context(), []string{"classify", "gs://ci/" + nightlyBuild, "--json", "-"})
		if report := out.String(); !strings.Contains(report, "test_refund") || !strings.Contains(report, `"problems": []`) {
			b.Fatalf("exit status %d:\n%s", status, report)
		}
	}
}
