package author

import (
	"slices"

	"github.com/flakesift/flakesift/rules"
)

// genericFailures is what failures of every cause say.
var genericFailures = []string{
	"exit status 1",
	"Error: Process completed with exit code 1.",
	"make: *** [Makefile:12: test] Error 2",
	"FAIL: test failed with an error",
	"AssertionError",
	"Traceback (most recent call last):",
	"Exception in thread main",
}

// genericSymptoms are what an outage and a real break both look like.
var genericSymptoms = []string{
	"timed out waiting for the condition",
	"TimeoutError: Timeout 30000ms exceeded",
	"context deadline exceeded",
	"panic: test timed out after 10m0s",
	"dial tcp 10.0.0.1:80: i/o timeout",
	"dial tcp 10.0.0.1:80: connect: connection refused",
	"Error: connect ECONNREFUSED 10.0.0.1:80",
	"unexpected EOF",
	"500 Internal Server Error",
	"503 Service Unavailable",
	"404 Not Found",
	"pod is not ready",
	"ErrImagePull, ImagePullBackOff, CrashLoopBackOff",
}

// healthyRecords is what every working cluster shows.
var healthyRecords = []rules.Example{
	{In: rules.InLog, Text: `{"level":"info","msg":"Starting workers"}`},
	{In: rules.InLog, Text: `{"level":"error","msg":"Reconciler error","error":"not found"}`},
	{In: rules.InLog, Text: `I0102 15:04:05.000000       1 prober.go:120] "Probe failed" output="dial tcp 10.0.0.1:80: connect: connection refused"`},
	{In: rules.InLog, Text: `E0102 15:04:05.000000       1 sync.go:90] "Request failed" err="context deadline exceeded" timeout="10s"`},
	{In: rules.InEvent, Type: "Normal", Reason: "Pulled", Kind: "Pod", Text: "Successfully pulled image"},
	{In: rules.InEvent, Type: "Normal", Reason: "Killing", Kind: "Pod", Text: "Stopping container main"},
	{In: rules.InEvent, Type: "Warning", Reason: "Unhealthy", Kind: "Pod", Text: "Readiness probe failed: connect: connection refused"},
	{In: rules.InEvent, Type: "Warning", Reason: "FailedScheduling", Kind: "Pod", Text: "no nodes available to schedule pods"},
	{In: rules.InContainer, Type: "running"},
	{In: rules.InContainer, Type: "terminated", Reason: "Completed", ExitCode: new(0)},
}

// findBroadMatch returns a text on which the rule would decide, or which it would hide, and should not.
func findBroadMatch(rule *rules.Rule) (probe string, found bool) {
	if rule.Looks(rules.InFailure) {
		probes := genericFailures
		// A known timeout of a few named tests is a fair rule.
		if rule.Tests.IsZero() && rule.Verdict != rules.Note {
			probes = slices.Concat(genericFailures, genericSymptoms)
		}
		for _, text := range probes {
			if rule.Selects(buildRecord(rules.InFailure, rules.Example{Text: text})) {
				return text, true
			}
		}
	}
	if rule.Verdict == rules.Flake || rule.Verdict == rules.Regression {
		for _, example := range healthyRecords {
			if record := buildRecord(example.In, example); rule.Looks(example.In) && !rule.Conditional() && rule.Selects(record) {
				return record.Text, true
			}
		}
	}
	return "", false
}
