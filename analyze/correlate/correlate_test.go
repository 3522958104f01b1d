package correlate

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/rules"
)

const (
	missingAccount = `pods "web-shop-5f6d-" is forbidden: error looking up service account e2e/till: serviceaccount "till" not found`
	missingSecret  = `Error: secret "db" not found`
	chainToSet     = "Deployment ReplicaSet"
	chainToPod     = "Deployment ReplicaSet Pod"
)

func TestCorrelateLastingFaults(t *testing.T) {
	failingSet := func() object { return newReplicaSet().withWarning(1, "FailedCreate", missingAccount) }
	failingPod := func() object { return newPod().scheduledAt(0).withWarning(2, "Failed", missingSecret) }
	selectDisk := func(r *ci.Resource) { r.Selector = map[string]string{"disk": "ssd"} }
	hasDisk := func(r *ci.Resource) { r.Labels = map[string]string{"disk": "ssd"} }
	runTestCases(t, []testCase{
		{name: "unresolved warning", objects: []object{newDeployment(), failingSet()},
			expectedRule: "service-account-missing", expectedChain: chainToSet},
		{name: "condition without events", objects: []object{newDeployment(), newReplicaSet().withCondition(1, "ReplicaFailure", "True", "FailedCreate", missingAccount)},
			expectedRule: "service-account-missing", expectedChain: chainToSet},
		{name: "warning resolved by a later pod", objects: []object{newDeployment(), failingSet(), newPod().createdAt(3).scheduledAt(3)},
			expectedChain: chainToPod},
		{name: "events only", objects: []object{newEventsOnly("Deployment", "web-shop").withEvent(0, "ScalingReplicaSet"),
			newEventsOnly("ReplicaSet", "web-shop-5f6d").withWarning(1, "FailedCreate", missingAccount)},
			expectedRule: "service-account-missing", expectedChain: chainToSet},
		{name: "events only, resolved", objects: []object{
			newEventsOnly("ReplicaSet", "web-shop-5f6d").withWarning(1, "FailedCreate", missingAccount).withEvent(1, "SuccessfulCreate")}},
		{name: "events only, pod deleted by a rollout", objects: []object{newEventsOnly("ReplicaSet", "web-shop-5f6d").withEvent(9, "SuccessfulDelete"),
			newEventsOnly("Pod", "web-shop-5f6d-x2v9q").withEvent(0, "Scheduled").withWarning(30, "FailedMount", `secret "db" not found`)}},
		{name: "events only, failed probe", objects: []object{newEventsOnly("Pod", "web-shop-0").withEvent(0, "Started").withWarning(2, "Unhealthy", "Readiness probe failed")}},
		{name: "operator's warning on its own Deployment", objects: []object{newEventsOnly("Deployment", "web-shop").withWarning(2, "FastControllerResync", "resync interval is 0s")}},
		{name: "events filtered to warnings", objects: []object{newEventsOnly("ReplicaSet", "web-shop-5f6d").withWarning(1, "FailedCreate", missingAccount)},
			expectedChain: "ReplicaSet"},
		{name: "custom resource known only as an owner", target: testNamespace + "/weekly-order",
			objects:      []object{newDeployment().ownedBy("Cart", "weekly-order"), failingSet()},
			expectedRule: "service-account-missing", expectedChain: "Cart " + chainToSet},
		{name: "service to pod", target: "service " + testNamespace + "/front",
			objects:      []object{newResource("Service", "front").with(selectDisk), failingPod().with(hasDisk)},
			expectedRule: "referenced-object-missing", expectedChain: "Service Pod"},
		{name: "pod to claim", objects: withOwners(newPod().with(func(r *ci.Resource) { r.Claims = []string{"data"} }),
			newResource("PersistentVolumeClaim", "data").withWarning(1, "ProvisioningFailed", `storageclass.storage.k8s.io "fats" not found`)),
			expectedRule: "class-missing", expectedChain: chainToPod + " PersistentVolumeClaim"},
		{name: "selector that no dumped node has", objects: withOwners(newPod().with(selectDisk), newResource("Node", "node-a")),
			expectedRule: "node-selector-unsatisfiable", expectedChain: chainToPod},
		{name: "selector that only an unreachable node has", objects: withOwners(
			newPod().with(selectDisk).withWarning(1, "FailedScheduling", "1 node(s) had untolerated taint(s), 1 node(s) didn't match Pod's node affinity/selector"),
			newResource("Node", "node-a"), newResource("Node", "node-b").with(hasDisk).withCondition(5, "Ready", "Unknown", "NodeStatusUnknown", "Kubelet stopped posting node status.")),
			expectedRule: "node-unreachable", expectedChain: chainToPod + " Node"},
		{name: "node lost after the test", objects: withOwners(newPod().scheduledAt(0),
			newResource("Node", "node-a").withCondition(600, "Ready", "Unknown", "NodeStatusUnknown", "Kubelet stopped posting node status.")),
			expectedChain: chainToPod + " Node"},
		{name: "replaced pod of a ready ReplicaSet", objects: []object{newDeployment().observed(1), newReplicaSet().observed(1), failingPod()}},
		{name: "ready pod deleted before its owners", objects: withOwners(newPod().scheduledAt(0).readyAt(1).deletedAt(60))},
		{name: "pod deleted with its owners", objects: []object{newDeployment().deletedAt(60), newReplicaSet().deletedAt(60), failingPod().deletedAt(61)},
			expectedRule: "referenced-object-missing", expectedChain: chainToPod},
		{name: "fault caused by the teardown", objects: []object{newDeployment().deletedAt(60), newReplicaSet().withWarning(59, "FailedCreate", missingAccount).deletedAt(60)},
			expectedChain: chainToSet},
		{name: "fault that starts after the test", window: getWindow(0, 60),
			objects: []object{newDeployment(), newReplicaSet().withWarning(600, "FailedCreate", missingAccount)}, expectedChain: chainToSet},
		{name: "only the test's namespace is named", target: "pods in namespace " + testNamespace, objects: []object{newDeployment(), failingSet()},
			expectedRule: "service-account-missing", expectedChain: chainToSet},
		{name: "same name in another namespace", target: "e2e-5b1c9e72/web-shop", objects: []object{newDeployment(), failingSet()}},
		{name: "ambiguous name", target: "web-shop", objects: []object{newDeployment(), failingSet(), newDeployment().inNamespace("e2e-5b1c9e72")}},
		{name: "sibling with a longer name", objects: []object{newDeployment().observed(1),
			newResource("ReplicaSet", "web-shop-admin-7c9b").ownedBy("Deployment", "web-shop-admin").withWarning(1, "FailedCreate", missingAccount)}},
		{name: "ownership cycle", objects: []object{newDeployment().ownedBy("ReplicaSet", "web-shop-5f6d"), failingSet()},
			expectedRule: "service-account-missing", expectedChain: chainToSet},
	})
}

func TestCorrelateOutages(t *testing.T) {
	const schedulerRule, managerRule, operatorRule = "scheduler-lost-lease", "controller-manager-lost-lease", "controller-lost-lease"
	schedulerDown := func(second int) match { return newLogMatch(schedulerRule, second, "kube-scheduler.log") }
	managerDown := newLogMatch(managerRule, -3600, "kube-controller-manager.log")
	operatorDown := newLogMatch(operatorRule, 5, "operator.log", "Cart")
	newCart := func() object { return newResource("Cart", "weekly-order") }
	claimData := func(r *ci.Resource) { r.Claims = []string{"data"} }
	cartTarget := "Cart " + testNamespace + "/weekly-order"
	runTestCases(t, []testCase{
		{name: "open since long before the test", objects: []object{newResource("Deployment", "web-shop")}, matches: []match{managerDown},
			expectedRule: managerRule, expectedChain: "Deployment"},
		{name: "estimated window after the object's deletion", window: getWindow(300, 360), isWindowEstimated: true, matches: []match{managerDown},
			objects: []object{newResource("Deployment", "web-shop").deletedAt(60)}, expectedRule: managerRule, expectedChain: "Deployment"},
		{name: "estimated window that reaches into a later outage", window: getWindow(70, 130), isWindowEstimated: true, matches: []match{schedulerDown(70)},
			objects: withOwners(newPod()), expectedChain: chainToPod},
		{name: "estimated window of a test with a ready fixture", window: getWindow(600, 660), isWindowEstimated: true, matches: []match{schedulerDown(-5)},
			objects: []object{newDeployment().observed(1), newReplicaSet().observed(1), newPod().scheduledAt(90).readyAt(91)}},
		{name: "closed by a lease", objects: []object{newResource("Deployment", "web-shop")},
			matches: []match{managerDown, newLogMatch("lease-acquired", -3500, "kube-controller-manager.log")}, expectedChain: "Deployment"},
		{name: "not closed by another component's lease", objects: []object{newResource("Deployment", "web-shop")},
			matches: []match{managerDown, newLogMatch("lease-acquired", -3500, "kube-scheduler.log")}, expectedRule: managerRule, expectedChain: "Deployment"},
		{name: "closed by work on another object", matches: []match{schedulerDown(-600)}, expectedChain: chainToPod,
			objects: withOwners(newPod(), newResource("Pod", "other").inNamespace("shop").scheduledAt(-300))},
		{name: "not closed by a gated pod", matches: []match{schedulerDown(-600)}, expectedRule: schedulerRule, expectedChain: chainToPod,
			objects: withOwners(newPod(), newResource("Pod", "other").inNamespace("shop").withCondition(-300, "PodScheduled", "False", "SchedulingGated", ""))},
		{name: "not closed by another scheduler", matches: []match{schedulerDown(-600)}, expectedRule: schedulerRule, expectedChain: chainToPod,
			objects: withOwners(newPod(), newResource("Pod", "other").inNamespace("shop").scheduledAt(-300).with(func(r *ci.Resource) { r.Scheduler = "batch" }))},
		{name: "workload whose template selects no node", matches: []match{managerDown}, expectedRule: "node-selector-unsatisfiable", expectedChain: "Deployment",
			objects: []object{newResource("Node", "node-a"), newResource("Deployment", "web-shop").with(func(r *ci.Resource) {
				r.DesiredReplicas, r.Selector = new(1), map[string]string{"disk": "ssd"}
			})}},
		{name: "pod with a recorded claim", matches: []match{schedulerDown(-5)}, expectedRule: schedulerRule, expectedChain: chainToPod,
			objects: withOwners(newPod().with(claimData), newResource("PersistentVolumeClaim", "data").with(func(r *ci.Resource) { r.Phase = "Bound" }))},
		{name: "pod with a missing claim", matches: []match{schedulerDown(-5)}, objects: withOwners(newPod().with(claimData)), expectedChain: chainToPod},
		{name: "dumped after the recovery", matches: []match{schedulerDown(-5)}, expectedRule: schedulerRule, expectedChain: chainToPod,
			objects: []object{newDeployment().observed(1), newReplicaSet().observed(1), newPod().scheduledAt(90).readyAt(91)}},
		{name: "short wait before a hang", matches: []match{schedulerDown(-5)}, objects: withOwners(newPod().scheduledAt(8)), expectedChain: chainToPod},
		{name: "pod was already scheduled", matches: []match{schedulerDown(5)}, objects: withOwners(newPod().scheduledAt(0)), expectedChain: chainToPod},
		{name: "waiting for another component", matches: []match{newLogMatch(managerRule, 5, "kube-controller-manager.log")},
			objects: withOwners(newPod()), expectedChain: chainToPod},
		{name: "starts after the test", matches: []match{schedulerDown(64)}, objects: withOwners(newPod()), expectedChain: chainToPod},
		{name: "starts when most of the wait is over", matches: []match{schedulerDown(50)}, objects: withOwners(newPod()), expectedChain: chainToPod},
		{name: "pod of another scheduler", matches: []match{schedulerDown(-5)}, expectedChain: chainToPod,
			objects: withOwners(newPod().with(func(r *ci.Resource) { r.Scheduler = "batch" }))},
		{name: "lasting fault outranks it", matches: []match{schedulerDown(-5)}, expectedRule: "service-account-missing", expectedChain: chainToSet,
			objects: []object{newDeployment(), newReplicaSet().withWarning(9, "FailedCreate", missingAccount), newPod()}},
		{name: "unexplained fault contradicts it", matches: []match{schedulerDown(-5)}, expectedChain: chainToPod,
			objects: withOwners(newPod(), newResource("Pod", "web-shop-5f6d-k8b2m").ownedBy("ReplicaSet", "web-shop-5f6d").createdAt(-9).scheduledAt(-9).withWarning(9, "BackOff", "Back-off restarting failed container"))},
		{name: "shared object that waited when it was created", target: "shop/web-shop", matches: []match{schedulerDown(-5)},
			objects: []object{newResource("Pod", "web-shop").inNamespace("shop").scheduledAt(90).readyAt(91)}},
		{name: "custom resource without status", target: cartTarget, objects: []object{newCart()}, matches: []match{operatorDown},
			expectedRule: operatorRule, expectedChain: "Cart"},
		{name: "custom resource with stale status", target: cartTarget, matches: []match{operatorDown}, expectedRule: operatorRule, expectedChain: "Cart",
			objects: []object{newCart().withCondition(1, "Ready", "False", "Progressing", ""), newDeployment().observed(1).ownedBy("Cart", "weekly-order")}},
		{name: "custom resource that is ready", target: cartTarget, objects: []object{newCart().readyAt(1)}, matches: []match{operatorDown}},
		{name: "custom resource that reports an error", target: cartTarget, matches: []match{operatorDown}, expectedChain: "Cart",
			objects: []object{newCart().withCondition(1, "Ready", "False", "ReconcileError", ""), newDeployment().observed(1).ownedBy("Cart", "weekly-order")}},
		{name: "kind named, objects unknown", target: cartTarget, window: getWindow(0, 60), matches: []match{operatorDown}, expectedRule: operatorRule},
	})
}

func TestCorrelateIncidents(t *testing.T) {
	const rule = "image-pull-incident"
	widespread := func(second int) []match {
		return []match{newEventMatch(rule, second, "a", "p"), newEventMatch(rule, second, "b", "p"), newEventMatch(rule, second, "c", "p")}
	}
	onOwnPod := []match{newEventMatch(rule, 5, testNamespace, "web-shop-5f6d-x2v9q")}
	leftState := newEventMatch("image-pull-stuck", 0, testNamespace, "web-shop-5f6d-x2v9q")
	leftState.record.Kind, leftState.record.Type, leftState.record.Time = ci.Container, "waiting", time.Time{}
	runTestCases(t, []testCase{
		{name: "pod named after the object", matches: onOwnPod, expectedRule: rule},
		{name: "outside the window", window: getWindow(600, 660), matches: onOwnPod},
		{name: "same name in another test's namespace", matches: []match{newEventMatch(rule, 5, "e2e-5b1c9e72", "web-shop-5f6d-x2v9q")}},
		{name: "generated namespace", matches: []match{newEventMatch(rule, 5, testNamespace, "db-0")}, expectedRule: rule},
		{name: "shared namespace without a window", target: "shop-grpc/cart", matches: []match{newEventMatch(rule, 5, "shop-grpc", "db-0")}},
		{name: "widespread in the inferred window", objects: withOwners(newPod().scheduledAt(0)), matches: widespread(30), expectedRule: rule, expectedChain: chainToPod},
		{name: "widespread after the inferred window", objects: withOwners(newPod().scheduledAt(0)), matches: widespread(300), expectedChain: chainToPod},
		{name: "pod recovered and then crashed", matches: onOwnPod, expectedChain: chainToPod,
			objects: withOwners(newPod().scheduledAt(0).withWarning(40, "BackOff", "Back-off restarting failed container"))},
		{name: "waiting state that the pod has left", objects: withOwners(newPod().scheduledAt(0)), matches: []match{leftState}, expectedChain: chainToPod},
	})
}

func TestCorrelateExcludesObjectsOfOtherFailures(t *testing.T) {
	set := loadRules(t)
	other := newResource("Pod", "big-job").inNamespace("shop")
	unschedulable := newEventMatch("pod-unschedulable", 5, "shop", "big-job")
	failures := []Failure{newTimeout("the server"), newTimeout("shop/big-job")}
	failures[0].Window = getWindow(0, 60)
	results := Correlate(newEvidence(set, []object{other}, []match{unschedulable}), set, failures)
	if len(results[0].Correlations) != 0 || !results[0].BelongsToOtherTest(&unschedulable.record.Record) {
		t.Errorf("the first failure has the correlations %+v, expected none", results[0].Correlations)
	}
	if len(results[1].Correlations) != 1 {
		t.Errorf("the second failure has %d correlations, expected 1", len(results[1].Correlations))
	}
}

func TestCorrelateExcludesLogAboutOtherNamespace(t *testing.T) {
	set := loadRules(t)
	logged := newLogMatch("platform-webhook-outage", 5, "kube-controller-manager.log")
	logged.record.Message = `sync "e2e-5b1c9e72/web-shop-5f6d" failed with failed calling webhook`
	evidence := newEvidence(set, []object{newDeployment(), newDeployment().inNamespace("e2e-5b1c9e72")}, []match{logged})
	if correlations := Correlate(evidence, set, []Failure{newTimeout("")})[0].Correlations; len(correlations) != 0 {
		t.Errorf("correlations are %+v, expected none", correlations)
	}
}

func TestCorrelateHonorsProjectNoise(t *testing.T) {
	file, err := rules.Parse("project.yaml", []byte(`rules: [{id: deliberate, summary: s, verdict: noise, in: event, match: {object: ^web-shop-}}]`))
	if err != nil {
		t.Fatal(err)
	}
	set := rules.NewSet(slices.Concat(file.Rules, loadRules(t).Rules), nil)
	objects := []object{newDeployment(), newReplicaSet().withWarning(1, "FailedCreate", missingAccount)}
	if rule := getDecidingRule(Correlate(newEvidence(set, objects, nil), set, []Failure{newTimeout("")})[0]); rule != "" {
		t.Errorf("deciding rule is %q, expected none", rule)
	}
}

func TestCorrelateReturnsOutageAndInferredWindow(t *testing.T) {
	set := loadRules(t)
	matches := []match{newLogMatch("scheduler-lost-lease", 10, "kube-scheduler.log"), newLogMatch("lease-acquired", 200, "kube-scheduler.log")}
	result := Correlate(newEvidence(set, withOwners(newPod().createdAt(12)), matches), set, []Failure{newTimeout("")})[0]
	expected := ci.Outage{Component: "kube-scheduler", Rule: "scheduler-lost-lease", Start: getTime(10), End: getTime(200), Wait: getWindow(12, 60), File: "kube-scheduler.log", Line: 9}
	if result.Window != getWindow(0, 60) || *result.Diagnosis.Outage != expected {
		t.Errorf("window is %v and outage is %+v, expected seconds 0 to 60 and %+v", result.Window, result.Diagnosis.Outage, expected)
	}
}

func BenchmarkCorrelate(b *testing.B) {
	const testCount, podsPerTest = 1000, 5
	var objects []object
	var failures []Failure
	for i := range testCount {
		namespace := fmt.Sprintf("e2e-%08x", 0x1a2b3c4d+i)
		objects = append(objects, newDeployment().inNamespace(namespace), newReplicaSet().inNamespace(namespace))
		for j := range podsPerTest {
			pod := newResource("Pod", fmt.Sprint("web-shop-5f6d-", j)).ownedBy("ReplicaSet", "web-shop-5f6d").inNamespace(namespace)
			objects = append(objects, pod.scheduledAt(0).withWarning(2, "Failed", missingSecret))
		}
		failures = append(failures, newTimeout(namespace+"/web-shop"))
	}
	set := loadRules(b)
	evidence := newEvidence(set, objects, nil)
	for b.Loop() {
		Correlate(evidence, set, failures)
	}
}
