package correlate

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/failuretext"
	"github.com/flakesift/flakesift/internal/scan"
	"github.com/flakesift/flakesift/rules"
)

var getBuiltinRules = sync.OnceValues(func() (*rules.Set, error) { return rules.Load(rules.Options{}) })

func loadRules(t testing.TB) *rules.Set {
	t.Helper()
	set, err := getBuiltinRules()
	if err != nil {
		t.Fatal(err)
	}
	return set
}

// getTime returns a time relative to the start of the test.
func getTime(seconds int) time.Time { return time.Date(2026, 3, 5, 10, 0, seconds, 0, time.UTC) }

func getWindow(start, end int) ci.Window { return ci.Window{Start: getTime(start), End: getTime(end)} }

const testNamespace = "e2e-079cb970"

// object builds a ci.Object. Its methods modify and return it.
type object struct{ *ci.Object }

// newEventsOnly returns an object that is known only from events.
func newEventsOnly(kind, name string) object {
	return object{&ci.Object{Kind: kind, Namespace: testNamespace, Name: name, File: "dump.yaml", Line: 1}}
}

// newResource returns an unready object, created at second 0, that no controller has seen.
func newResource(kind, name string) object {
	o := newEventsOnly(kind, name)
	o.Resource = &ci.Resource{Created: getTime(0), Generation: 1}
	if kind == "Node" {
		o.Namespace = ""
	}
	return o
}

func (o object) with(change func(*ci.Resource)) object { change(o.Resource); return o }

func (o object) inNamespace(namespace string) object { o.Namespace = namespace; return o }

func (o object) createdAt(second int) object { o.Resource.Created = getTime(second); return o }

func (o object) deletedAt(second int) object { o.Resource.Deleted = getTime(second); return o }

func (o object) ownedBy(kind, name string) object {
	o.Resource.Owners = []ci.ObjectRef{{Kind: kind, Name: name}}
	return o
}

func (o object) observed(readyReplicas int) object {
	o.Resource.ObservedGeneration, o.Resource.ReadyReplicas = 1, readyReplicas
	return o
}

func (o object) withCondition(second int, conditionType, status, reason, message string) object {
	o.Resource.Conditions = append(o.Resource.Conditions, ci.Condition{Type: conditionType, Status: status, Reason: reason, Message: message, Changed: getTime(second), Line: 2})
	return o
}

func (o object) scheduledAt(second int) object {
	o.Resource.Node = "node-a"
	return o.withCondition(second, "PodScheduled", "True", "", "")
}

func (o object) readyAt(second int) object { return o.withCondition(second, "Ready", "True", "", "") }

func (o object) withEvent(second int, reason string) object {
	o.Events = append(o.Events, ci.EventSpan{Reason: reason, Window: getWindow(second, second)})
	return o
}

func (o object) withWarning(second int, reason, message string) object {
	o.Warnings = append(o.Warnings, &ci.Record{Kind: ci.Event, File: "events.yaml", Line: 1, Time: getTime(second), Level: ci.LevelWarning, Count: 1,
		Namespace: o.Namespace, Object: o.Name, ObjectKind: o.Kind, Type: "Warning", Reason: reason, Message: message, Text: message})
	return o
}

func newDeployment() object { return newResource("Deployment", "web-shop").observed(0) }

func newReplicaSet() object {
	return newResource("ReplicaSet", "web-shop-5f6d").ownedBy("Deployment", "web-shop").observed(0)
}

func newPod() object {
	return newResource("Pod", "web-shop-5f6d-x2v9q").ownedBy("ReplicaSet", "web-shop-5f6d")
}

// withOwners returns a pod with its Deployment and ReplicaSet, and any other objects.
func withOwners(pod object, others ...object) []object {
	return append([]object{newDeployment(), newReplicaSet(), pod}, others...)
}

// match is one record of a finding.
type match struct {
	rule   string
	record scan.MatchedRecord
}

func newLogMatch(rule string, second int, file string, kinds ...string) match {
	return match{rule, scan.MatchedRecord{Kind: ci.Log, File: file, Line: 9, Time: getTime(second), Kinds: kinds}}
}

func newEventMatch(rule string, second int, namespace, pod string) match {
	return match{rule, scan.MatchedRecord{Kind: ci.Event, File: "events.yaml", Line: 9, Time: getTime(second), Namespace: namespace, Object: pod, ObjectKind: "Pod"}}
}

func newEvidence(set *rules.Set, objects []object, matches []match) Evidence {
	var evidence Evidence
	for _, o := range objects {
		evidence.Objects = append(evidence.Objects, o.Object)
	}
	for _, rule := range set.Rules {
		finding := scan.Finding{Rule: rule}
		for i := range matches {
			if matches[i].rule == rule.ID {
				finding.MatchedRecords = append(finding.MatchedRecords, &matches[i].record)
			}
		}
		if finding.Count = len(finding.MatchedRecords); finding.Count > 0 {
			evidence.Findings = append(evidence.Findings, finding)
		}
	}
	return evidence
}

// newTimeout returns a failure of 60 s with no window.
func newTimeout(target string) Failure {
	return Failure{Test: "test_checkout", Text: "timed out waiting for " + cmp.Or(target, testNamespace+"/web-shop"), Duration: time.Minute,
		Symptoms: func() []failuretext.Symptom { return []failuretext.Symptom{failuretext.Timeout} }}
}

// getDecidingRule returns the first regression rule, or else the first flake rule, or "".
func getDecidingRule(result Result) string {
	for _, decides := range []func(Correlation) bool{Correlation.IndicatesRegression, Correlation.IndicatesFlake} {
		if i := slices.IndexFunc(result.Correlations, decides); i >= 0 {
			return result.Correlations[i].Rule.ID
		}
	}
	return ""
}

func formatChain(result Result) string {
	var kinds []string
	if result.Diagnosis != nil {
		for _, link := range result.Diagnosis.Chain {
			kinds = append(kinds, link.Kind)
		}
	}
	return strings.Join(kinds, " ")
}

// testCase is one timeout with its evidence.
type testCase struct {
	name              string
	target            string // the object that the failure names; the default is the Deployment
	window            ci.Window
	isWindowEstimated bool
	objects           []object
	matches           []match

	expectedRule, expectedChain string
}

func runTestCases(t *testing.T, cases []testCase) {
	set := loadRules(t)
	for _, tc := range cases {
		t.Run(tc.name, func(t *testing.T) {
			failure := newTimeout(tc.target)
			failure.Window, failure.IsWindowEstimated = tc.window, tc.isWindowEstimated
			result := Correlate(newEvidence(set, tc.objects, tc.matches), set, []Failure{failure})[0]
			if rule := getDecidingRule(result); rule != tc.expectedRule {
				t.Errorf("deciding rule is %q, expected %q", rule, tc.expectedRule)
			}
			if chain := formatChain(result); chain != tc.expectedChain {
				t.Errorf("chain is %q, expected %q", chain, tc.expectedChain)
			}
		})
	}
}
