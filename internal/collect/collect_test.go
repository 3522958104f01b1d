package collect

import (
	"encoding/json/jsontext"
	"fmt"
	"net"
	"net/http"
	"path"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/flakesift/flakesift/internal/ci"
)

const podsPath, podsFile = "/api/v1/pods", "cluster/pods.jsonl"

func TestRunPassesCommandThrough(t *testing.T) {
	const printed = "starting\nexport DB_PASSWORD=h7Gk2-pLq9x\nno final line break"
	var stdout strings.Builder
	options := newOptions(t, nil)
	options.Stdout, options.Now = &stdout, func() time.Time { return time.Date(2026, 3, 5, 10, 0, 0, 0, time.UTC) }
	setCommand(&options, strings.NewReader(printed), 7)
	if result := mustRun(t, options); result.ExitCode != 7 || stdout.String() != printed {
		t.Errorf("exit code is %d and output is %q, expected 7 and %q", result.ExitCode, stdout.String(), printed)
	}
	const prefix = "2026-03-05T10:00:00.000000Z "
	assertContains(t, readOutput(options, jobLogName), prefix+"starting\n"+prefix+"export DB_PASSWORD=[REDACTED]\n"+prefix+"no final line break\n")
	assertContains(t, readOutput(options, ci.ManifestName), `"conclusion": "failure"`, `"log": "job.log"`, "no cluster was recorded")
	assertLacks(t, readOutput(options, ci.ManifestName), `"lost"`)

	t.Run("a later success keeps the failure", func(t *testing.T) {
		options.Environ = nil
		setCommand(&options, strings.NewReader("second\n"), 0)
		mustRun(t, options)
		assertContains(t, readOutput(options, jobLogName), "starting", "second")
		assertContains(t, readOutput(options, ci.ManifestName), `"conclusion": "failure"`)
	})
}

func TestRunReturns127ForMissingCommand(t *testing.T) {
	options := newOptions(t, nil)
	options.Command = []string{filepath.Join(t.TempDir(), "missing")}
	if result := mustRun(t, options); result.ExitCode != exitNotFound {
		t.Errorf("exit code is %d, expected %d", result.ExitCode, exitNotFound)
	}
}

func TestRunRejectsInvalidOptions(t *testing.T) {
	for expected, change := range map[string]func(*Options){
		"never reads Secrets":   func(o *Options) { o.Resources = []string{"Secrets"} },
		"expected PLURAL.GROUP": func(o *Options) { o.Resources = []string{"../secrets"} },
		"--namespace":           func(o *Options) { o.Namespaces = []string{"["} },
		"--max-size":            func(o *Options) { o.MaxBytes = 1 },
	} {
		t.Run(expected, func(t *testing.T) {
			options := newOptions(t, nil)
			change(&options)
			_, err := Run(t.Context(), options)
			assertContains(t, fmt.Sprint(err), expected)
		})
	}
}

func TestRunSurvivesUnwritableDirectory(t *testing.T) {
	options := newOptions(t, newFakeServer(t, nil))
	options.OutputDir = filepath.Join(options.Kubeconfig, "below-a-file")
	setCommand(&options, strings.NewReader("output\n"), 3)
	result := mustRun(t, options)
	if result.ExitCode != 3 {
		t.Errorf("exit code is %d, expected 3", result.ExitCode)
	}
	assertContains(t, fmt.Sprint(result.Problems), "nothing was recorded")
}

func TestRunLimitsDirectorySize(t *testing.T) {
	var stdout strings.Builder
	options := newOptions(t, newFakeServer(t, map[string]http.HandlerFunc{podsPath: serveResource([]string{formatPod("cart-0", 1, "")})}))
	options.Stdout, options.MaxBytes = &stdout, minMaxBytes
	printed := strings.Repeat("a line of test output\n", 20_000)
	setCommand(&options, strings.NewReader(printed), 0)
	mustRun(t, options)
	if size := len(readOutput(options, jobLogName)); size > minMaxBytes/4 || stdout.String() != printed {
		t.Errorf("job log has %d bytes and output has %d, expected at most %d and exactly %d", size, stdout.Len(), minMaxBytes/4, len(printed))
	}
	assertContains(t, readOutput(options, ci.ManifestName), "--max-size", `"lost": true`)
	assertContains(t, readOutput(options, podsFile), "cart-0")
}

func TestSnapshotReadsAndRedacts(t *testing.T) {
	pod := formatPod("cart-0", 1, `,"spec":{"automountServiceAccountToken":true,"containers":[{"args":["--password","Zq8v-31kd"],"env":[{"name":"DB_PASSWORD","value":"h7Gk2-pLq9x"},{"name":"NOTE","value":"wk29-secret-of-ci"}]}]},`+
		`"status":{"message":"secret \"db-login\" not found"}`)
	server := newFakeServer(t, map[string]http.HandlerFunc{
		podsPath: serveResource([]string{pod}),
		"/apis/shop.example": func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprint(w, `{"preferredVersion":{"version":"v2"},"versions":[{"version":"v2"},{"version":"v1"}]}`)
		},
		"/apis/shop.example/v2/carts": serveStatus(http.StatusNotFound, "NotFound"),
		"/apis/shop.example/v1/carts": serveResource([]string{`{"apiVersion":"shop.example/v1","kind":"Cart","metadata":{"name":"weekly"}}`}),
	})
	options := newOptions(t, server)
	options.Resources, options.Environ = []string{"carts.shop.example"}, []string{"DEPLOY_TOKEN=wk29-secret-of-ci"}
	if result := mustRun(t, options); len(result.Problems) > 0 {
		t.Errorf("problems are %v, expected none", result.Problems)
	}
	written := readOutput(options, podsFile)
	if !jsontext.Value(written).IsValid() {
		t.Errorf("invalid JSON: %s", written)
	}
	assertContains(t, written, "DB_PASSWORD", `secret \"db-login\" not found`)
	assertLacks(t, written, "h7Gk2-pLq9x", "Zq8v-31kd", "wk29-secret-of-ci", "managedFields")
	assertContains(t, readOutput(options, "cluster/carts.shop.example.jsonl"), "weekly")
	assertLacks(t, server.getRequests(), "secrets", "watch", "POST", "PUT", "PATCH", "DELETE")
}

func TestWatchKeepsDeletedObject(t *testing.T) {
	options := newOptions(t, newFakeServer(t, map[string]http.HandlerFunc{
		podsPath: serveResource(nil, formatWatchEvent("ADDED", formatPod("cart-0", 2, "")), formatWatchEvent("DELETED", formatPod("cart-0", 3, "")))}))
	startRun(t, options)
	// The directory is complete while the command runs, as it must be after SIGKILL.
	waitForOutput(t, options, podsFile, "deletionTimestamp")
	if job := readPreviousManifest(options.OutputDir); job.Log != jobLogName || len(job.Problems) != 1 || !job.Problems[0].Lost {
		t.Errorf("initial manifest is %+v, expected a log and a problem that marks it as incomplete", job)
	}
}

func TestWatchListsAgainAfterExpiry(t *testing.T) {
	var listCount atomic.Int32
	options := newOptions(t, newFakeServer(t, map[string]http.HandlerFunc{podsPath: func(w http.ResponseWriter, r *http.Request) {
		if isWatch(r) {
			fmt.Fprint(w, formatWatchEvent("ERROR", formatStatus(http.StatusGone, "Expired")))
			return
		}
		writeList(w, "", []string{formatPod("unchanged", 1, ""), formatPod(fmt.Sprint("list-", listCount.Add(1)), 1, "")})
	}}))
	startRun(t, options)
	waitForOutput(t, options, podsFile, "list-2")
	if count := strings.Count(readOutput(options, podsFile), `"name":"unchanged"`); count != 1 {
		t.Errorf("the unchanged pod was written %d times, expected once", count)
	}
}

func TestWatchFallsBackToNamespaces(t *testing.T) {
	options := newOptions(t, newFakeServer(t, map[string]http.HandlerFunc{
		podsPath:                       serveStatus(http.StatusForbidden, "Forbidden"),
		"/api/v1/namespaces/shop/pods": serveResource([]string{formatPod("cart-0", 1, "")}),
	}))
	finish := startRun(t, options)
	waitForOutput(t, options, podsFile, "cart-0")
	assertContains(t, fmt.Sprint(finish().Problems), "cannot list pods: Forbidden")
}

func TestWatchFollowsKubeconfig(t *testing.T) {
	options := newOptions(t, nil)
	finish := startRun(t, options)
	for _, name := range []string{"first-cluster", "second-cluster"} {
		server := newFakeServer(t, map[string]http.HandlerFunc{podsPath: serveResource([]string{formatPod(name, 1, "")})})
		writeKubeconfig(t, options.Kubeconfig, server.URL)
		waitForOutput(t, options, podsFile, name)
	}
	finish()
	assertLacks(t, readOutput(options, collectorLog), "unreachable")
}

func TestWatchResumesAfterOutage(t *testing.T) {
	server := newFakeServer(t, map[string]http.HandlerFunc{podsPath: serveResource(nil, formatWatchEvent("ADDED", formatPod("before", 5, "")))})
	options := newOptions(t, server)
	output := openOutput(options.OutputDir, options.MaxBytes, nil)
	defer output.close()
	stop := newRecorder(&options, []resource{{Version: "v1", Resource: "pods"}}, output).start(t.Context())
	defer stop()
	waitForOutput(t, options, podsFile, "before")

	server.Listener.Close()
	server.CloseClientConnections()
	waitUntil(t, "the outage is a problem", func() bool { return strings.Contains(fmt.Sprint(output.problems.list()), "was not recorded after") })
	listener, err := net.Listen("tcp", server.Listener.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	restarted := &fakeServer{handlers: map[string]http.HandlerFunc{podsPath: serveResource(nil, formatWatchEvent("ADDED", formatPod("after", 6, "")))}}
	go func() { _ = http.Serve(listener, restarted) }()

	waitForOutput(t, options, podsFile, "after")
	assertContains(t, restarted.getRequests(), "resourceVersion=5")
	assertContains(t, readOutput(options, collectorLog), "API server was unreachable and later recovered")
}

func TestPodLogSelection(t *testing.T) {
	const crashed, running = `{"terminated":{"exitCode":2}}`, `{"running":{}}`
	for name, tc := range map[string]struct {
		status     string
		namespaces []string
		// expected has the file and query of each request.
		expected []string
	}{
		"running":         {status: `"state":` + running},
		"completed":       {status: `"state":{"terminated":{"exitCode":0}}`},
		"crashed":         {status: `"state":` + crashed, expected: []string{"shop_cart-0_api_0.log", "follow=false&previous=false&tailLines=2000"}},
		"restarted":       {status: `"restartCount":2,"state":` + running + `,"lastState":` + crashed, expected: []string{"shop_cart-0_api_1.log", "previous=true"}},
		"backing off":     {status: `"restartCount":2,"state":{"waiting":{}},"lastState":` + crashed, expected: []string{"shop_cart-0_api_2.log", "previous=true"}},
		"named namespace": {status: `"state":` + running, namespaces: []string{"sh*"}, expected: []string{"shop_cart-0_api_0.log", "follow=true&previous=false&timestamps"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			formatVersion := func(version int) string {
				return formatPod("cart-0", version, `,"status":{"containerStatuses":[{"name":"api",`+tc.status+`}]}`)
			}
			server := newFakeServer(t, map[string]http.HandlerFunc{
				podsPath: serveResource([]string{formatVersion(1)}, formatWatchEvent("MODIFIED", formatVersion(2))),
				"/api/v1/namespaces/shop/pods/cart-0/log": func(w http.ResponseWriter, _ *http.Request) {
					fmt.Fprintln(w, "2026-03-05T10:00:00.5Z login with password=h7Gk2-pLq9x")
				},
			})
			options := newOptions(t, server)
			options.Namespaces = tc.namespaces
			finish := startRun(t, options)
			waitForOutput(t, options, podsFile, `"resourceVersion":"2"`)
			if tc.expected != nil {
				waitForOutput(t, options, path.Join(podLogDir, tc.expected[0]), "2026-03-05T10:00:00.500000Z login with password=[REDACTED]\n")
				assertContains(t, server.getRequests(), tc.expected[1])
			}
			finish()
			if count := strings.Count(server.getRequests(), "/log?"); count != len(tc.expected)/2 {
				t.Errorf("the log was requested %d times, expected %d", count, len(tc.expected)/2)
			}
		})
	}
}
