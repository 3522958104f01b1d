//go:build integration

package faultsuite

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/sirupsen/logrus"

	"github.com/flakesift/flakesift/analyze"
	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/collect"
	"github.com/flakesift/flakesift/internal/pattern"
	"github.com/flakesift/flakesift/internal/pipeline"
)

// expectation is the correct outcome for one test of testdata/test_faults.py.
type expectation struct {
	test    string
	verdict ci.Verdict
	// rule must be among the rules of the verdict, and chain is the kinds of the diagnosis.
	rule, chain string
	// evidence must be in the cited text.
	evidence string
}

const toPod = "Deployment ReplicaSet Pod"

var expectations = []expectation{
	{"missing_account", ci.Regression, "service-account-missing", "Deployment ReplicaSet", `"till-typo" not found`},
	{"missing_priority_class", ci.Regression, "class-missing", "Deployment ReplicaSet", "no PriorityClass"},
	{"missing_storage_class", ci.Regression, "class-missing", toPod + " PersistentVolumeClaim", `"fats" not found`},
	{"missing_secret", ci.Regression, "referenced-object-missing", toPod, "db-login"},
	{"missing_image", ci.Regression, "pod-image-missing", toPod, "shop/typo"},
	{"wrong_selector", ci.Regression, "node-selector-unsatisfiable", toPod, "affinity/selector"},
	{"pod_security", ci.Regression, "pods-refused", "Deployment ReplicaSet", "violates PodSecurity"},
	{"limit_range", ci.Regression, "workload-denied", "Job", "maximum memory usage"},
	{"bad_argument", ci.Regression, "container-argument-invalid", toPod, "not defined: -prot"},
	{"cart_invalid_spec", ci.Regression, "resource-spec-rejected", "Cart", "must be positive"},
	{"cart_missing_account", ci.Regression, "service-account-missing", "Cart Deployment ReplicaSet", `"cart-typo" not found`},
	{"missing_runtime_class_during_outage", ci.Regression, "class-missing", "Deployment ReplicaSet", `RuntimeClass "wsam"`},

	{"registry_rate_limit", ci.Flake, "image-pull-incident", toPod, "toomanyrequests"},
	{"pod_network", ci.Flake, "pod-network-incident", toPod, "failed to assign an IP address"},
	{"volume_attach", ci.Flake, "volume-attach-stalled", toPod, "external-attacher"},
	{"runtime_stall", ci.Flake, "runtime-incident", toPod, "failed to reserve container name"},
	{"node_unreachable", ci.Flake, "node-unreachable", toPod + " Node", "Kubelet stopped posting"},
	{"platform_webhook_down", ci.Flake, "platform-webhook-outage", "Deployment ReplicaSet", "webhook.cert-manager.io"},
	{"scheduler_outage", ci.Flake, "scheduler-lost-lease", toPod, "election lost"},
	{"controller_manager_outage", ci.Flake, "controller-manager-lost-lease", "Deployment", "election lost"},
	{"operator_outage", ci.Flake, "controller-lost-lease", "Cart", "election lost"},
	{"api_server_restart", ci.Flake, "apiserver-outage", "Deployment", "API server was unreachable"},

	// The cluster does not show whether a rerun would pass.
	{"application_hang", ci.Unknown, "", "", ""},
	{"late_account_then_hang", ci.Unknown, "", "", ""},
	{"crash_loop", ci.Unknown, "", toPod, "Back-off restarting"},
	{"huge_request", ci.Unknown, "", toPod, "Insufficient memory"},
	{"other_scheduler_during_outage", ci.Unknown, "", toPod, "not scheduled"},
	{"hang_during_outage", ci.Unknown, "", "", ""},
}

// suite runs pytest under collect, each time into the same job directory.
type suite struct {
	*controlPlane
	pipeline *pipeline.Pipeline
	jobDir   string
}

// runClass runs one class of test_faults.py, in which some test must fail.
func (s *suite) runClass(class string, workerCount int) error {
	result, err := s.pipeline.Collect(s.t.Context(), pipeline.CollectOptions{
		OutputDir: s.jobDir, MaxBytes: collect.DefaultMaxBytes, Kubeconfig: s.kubeconfig, Resources: []string{"carts.shop.example"},
		Environ: append(os.Environ(), "API_URL="+s.url, "API_TOKEN="+s.token, "STATE_DIR="+s.stateDir, "PYTHONDONTWRITEBYTECODE=1"),
		Command: []string{cmp.Or(os.Getenv("FLAKESIFT_TEST_PYTHON"), "python3"), "-m", "pytest", "-v", "-p", "no:cacheprovider", "-n", strconv.Itoa(workerCount),
			"--junitxml", filepath.Join(s.jobDir, class+".xml"), "testdata/test_faults.py::" + class},
	})
	if err == nil && result.ExitCode != 1 {
		return fmt.Errorf("pytest exited with %d for %s, expected 1", result.ExitCode, class)
	}
	return err
}

// runWithRestart restarts the API server while the test of TestAPIServerRestart waits for that.
func (s *suite) runWithRestart() {
	finished := make(chan error, 1)
	go func() { finished <- s.runClass("TestAPIServerRestart", 1) }()
	waitUntil(s.t, "the test has started", func() bool {
		_, err := os.Stat(filepath.Join(s.stateDir, "restart-requested"))
		return err == nil
	})
	s.kill(apiServer)
	time.Sleep(2 * time.Second)
	s.startAPIServer()
	requireNoError(s.t, <-finished)
}

func TestVerdictsOfInjectedFaults(t *testing.T) {
	jobDir := t.ArtifactDir()
	log := logrus.New()
	log.SetOutput(t.Output())
	s := &suite{controlPlane: startControlPlane(t, jobDir), jobDir: jobDir, pipeline: &pipeline.Pipeline{
		Stdout: io.Discard, Stderr: t.Output(), Getenv: func(string) string { return "" }, Now: time.Now, Log: log}}
	startKubelet(t, s.controlPlane)
	operatorStopped := startOperator(t, s.controlPlane)
	s.startComponent(controllerManager)
	s.startComponent(scheduler)

	requireNoError(t, s.runClass("TestHealthyControlPlane", 8))

	s.takeLease(operatorName)
	s.stopComponent(scheduler)
	<-operatorStopped
	requireNoError(t, s.runClass("TestSchedulerAndOperatorDown", 4))

	s.takeLease(controllerManager)
	s.startComponent(scheduler)
	s.stopComponent(controllerManager)
	requireNoError(t, s.runClass("TestControllerManagerDown", 2))

	s.kill(scheduler)
	s.runWithRestart()

	var options pipeline.ClassifyOptions
	options.Source.Refs, options.Project.History = []string{jobDir}, pipeline.NoHistory
	report, err := s.pipeline.Classify(t.Context(), options)
	requireNoError(t, err)
	failures := report.Jobs[0].Failures
	if len(failures) != len(expectations) {
		t.Errorf("%d tests failed, expected %d", len(failures), len(expectations))
	}
	for _, expected := range expectations {
		t.Run(expected.test, func(t *testing.T) {
			i := slices.IndexFunc(failures, func(f analyze.Failure) bool { return strings.HasSuffix(f.Test, "test_"+expected.test) })
			if i < 0 {
				t.Fatal("the test did not fail")
			}
			checkFailure(t, &failures[i], expected)
		})
	}
}

var namespacePattern = pattern.Lazy(`e2e-[0-9a-f]{8}`)

func checkFailure(t *testing.T, failure *analyze.Failure, expected expectation) {
	if failure.Verdict != expected.verdict || expected.rule != "" && !slices.Contains(failure.Rules, expected.rule) {
		t.Errorf("verdict is %s by %v (%s), expected %s by %q", failure.Verdict, failure.Rules, failure.Reason, expected.verdict, expected.rule)
	}
	var kinds, cited []string
	if failure.Diagnosis != nil {
		for _, link := range failure.Diagnosis.Chain {
			kinds = append(kinds, link.Kind)
		}
	}
	if chain := strings.Join(kinds, " "); chain != expected.chain {
		t.Errorf("chain is %q, expected %q", chain, expected.chain)
	}
	for _, evidence := range failure.Evidence {
		cited = append(cited, evidence.Text)
	}
	text := strings.Join(cited, "\n")
	if !strings.Contains(text, expected.evidence) {
		t.Errorf("the evidence lacks %q:\n%s", expected.evidence, text)
	}
	for _, namespace := range namespacePattern().FindAllString(text, -1) {
		if !strings.Contains(failure.Message, namespace) {
			t.Errorf("the evidence cites %s, the namespace of another test:\n%s", namespace, text)
		}
	}
	if !failure.Window.IsKnown() {
		t.Error("the test has no window")
	}
}
