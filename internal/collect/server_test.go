package collect

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

// fakeServer is an API server on loopback. Every list is empty and every watch
// idle, except on the paths in handlers.
type fakeServer struct {
	*httptest.Server
	handlers map[string]http.HandlerFunc

	mu       sync.Mutex
	requests []string // method and URL
}

func newFakeServer(t testing.TB, handlers map[string]http.HandlerFunc) *fakeServer {
	s := &fakeServer{handlers: handlers}
	s.Server = httptest.NewServer(s)
	t.Cleanup(func() { s.Close() })
	return s
}

func (s *fakeServer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	s.requests = append(s.requests, r.Method+" "+r.URL.String())
	s.mu.Unlock()
	w.Header().Set("Content-Type", "application/json")
	handler := s.handlers[r.URL.Path]
	if handler == nil {
		handler = serveResource(nil)
	}
	handler(w, r)
}

func (s *fakeServer) getRequests() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return strings.Join(s.requests, "\n")
}

func isWatch(r *http.Request) bool { return r.URL.Query().Has("watch") }

func writeList(w io.Writer, continueToken string, items []string) {
	fmt.Fprintf(w, `{"apiVersion":"v1","kind":"List","metadata":{"resourceVersion":"1","continue":%q},"items":[%s]}`, continueToken, strings.Join(items, ","))
}

func formatWatchEvent(eventType, object string) string {
	return fmt.Sprintf(`{"type":%q,"object":%s}`+"\n", eventType, object)
}

func formatStatus(code int, reason string) string {
	return fmt.Sprintf(`{"apiVersion":"v1","kind":"Status","status":"Failure","code":%d,"reason":%[2]q,"message":%[2]q}`, code, reason)
}

// serveResource lists items, and sends watchEvents to each watch.
func serveResource(items []string, watchEvents ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if !isWatch(r) {
			writeList(w, "", items)
			return
		}
		fmt.Fprint(w, strings.Join(watchEvents, ""))
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	}
}

func serveStatus(code int, reason string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(code)
		fmt.Fprint(w, formatStatus(code, reason))
	}
}

// formatPod returns a pod in the namespace "shop". fields starts with a comma.
func formatPod(name string, version int, fields string) string {
	return fmt.Sprintf(`{"apiVersion":"v1","kind":"Pod","metadata":{"name":%[1]q,"namespace":"shop","uid":%[1]q,"resourceVersion":"%d","managedFields":[{"manager":"kubectl"}]}%s}`, name, version, fields)
}

func writeKubeconfig(t testing.TB, name, serverURL string) {
	t.Helper()
	content := fmt.Sprintf("current-context: c\ncontexts: [{name: c, context: {cluster: c, namespace: shop}}]\nclusters: [{name: c, cluster: {server: %q}}]\n", serverURL)
	if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

// newOptions returns options for a snapshot of server. If that is nil, the kubeconfig does not exist.
func newOptions(t testing.TB, server *fakeServer) Options {
	options := Options{OutputDir: t.TempDir(), Kubeconfig: filepath.Join(t.TempDir(), "kubeconfig"), MaxBytes: DefaultMaxBytes,
		Stdout: io.Discard, Stderr: io.Discard, Now: time.Now}
	if server != nil {
		writeKubeconfig(t, options.Kubeconfig, server.URL)
	}
	return options
}

// commandVariable makes the test binary act as the command: it copies standard
// input to standard output, and exits with the variable's value.
const commandVariable = "FLAKESIFT_TEST_COMMAND_EXIT_CODE"

func TestMain(m *testing.M) {
	if exitCode, err := strconv.Atoi(os.Getenv(commandVariable)); err == nil {
		_, _ = io.Copy(os.Stdout, os.Stdin)
		os.Exit(exitCode)
	}
	os.Exit(m.Run())
}

func setCommand(options *Options, stdin io.Reader, exitCode int) {
	options.Command, options.Stdin = []string{os.Args[0]}, stdin
	options.Environ = append(options.Environ, fmt.Sprint(commandVariable, "=", exitCode))
}

// startRun runs a command under Run until the returned function is called.
func startRun(t testing.TB, options Options) (finish func() Result) {
	reader, writer := io.Pipe()
	setCommand(&options, reader, 0)
	results := make(chan Result, 1)
	go func() {
		result, err := Run(t.Context(), options)
		if err != nil {
			t.Error(err)
		}
		results <- result
	}()
	finish = sync.OnceValue(func() Result {
		writer.Close()
		return <-results
	})
	t.Cleanup(func() { finish() })
	return finish
}

func mustRun(t testing.TB, options Options) Result {
	t.Helper()
	result, err := Run(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// readOutput returns the content of a file, or "" if it does not exist.
func readOutput(options Options, name string) string {
	content, _ := os.ReadFile(filepath.Join(options.OutputDir, name))
	return string(content)
}

func waitForOutput(t testing.TB, options Options, name, expected string) {
	t.Helper()
	waitUntil(t, fmt.Sprintf("%s contains %q", name, expected), func() bool { return strings.Contains(readOutput(options, name), expected) })
}

func waitUntil(t testing.TB, description string, condition func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !condition(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("timed out waiting until %s", description)
		}
	}
}

func assertContains(t testing.TB, actual string, expected ...string) {
	t.Helper()
	for _, text := range expected {
		if !strings.Contains(actual, text) {
			t.Errorf("expected %q in:\n%.2000s", text, actual)
		}
	}
}

func assertLacks(t testing.TB, actual string, unexpected ...string) {
	t.Helper()
	for _, text := range unexpected {
		if strings.Contains(actual, text) {
			t.Errorf("expected no %q in:\n%.2000s", text, actual)
		}
	}
}
