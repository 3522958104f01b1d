package correlate

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/flakesift/flakesift/internal/ci"
)

// canBlock reports whether a warning of this reason can show that n is stuck.
func canBlock(n *node, warning *ci.Record) bool {
	switch n.Kind {
	case "Deployment", "ReplicaSet", "StatefulSet", "DaemonSet", "Job", "ReplicationController":
		// Operators report their own warnings on the Deployment that runs them.
		return slices.Contains([]string{"FailedCreate", "ReplicaSetCreateError", "FailedPlacement", "BackoffLimitExceeded", "DeadlineExceeded"}, warning.Reason)
	case "HorizontalPodAutoscaler":
		// Its target runs whether or not it has metrics.
		return false
	case "Pod":
		// No event says that a probe succeeds again, so only the pod's status can.
		return n.Resource != nil || warning.Reason != "Unhealthy" && warning.Reason != "ProbeError"
	}
	return true
}

// isResolved reports whether an object made progress after a warning, or the
// warning is part of its teardown. Events have a resolution of one second, so
// progress in the same second counts.
func isResolved(n *node, warning *ci.Record) bool {
	resource := cmp.Or(n.Resource, &ci.Resource{})
	if !resource.Deleted.IsZero() && warning.Window().Start.After(resource.Deleted) {
		return true
	}
	// A pod goes through scheduling and sandbox creation once, so the time does not matter.
	hasSandbox := resource.Phase == "Running" || hasEventSince(n, time.Time{}, "Pulling", "Pulled", "Created", "Started")
	switch warning.Reason {
	case "FailedScheduling":
		return hasSandbox || resource.Node != "" || hasEventSince(n, time.Time{}, "Scheduled") || hasEventSince(n, warning.Time, "TriggeredScaleUp", "Nominated")
	case "FailedMount", "FailedAttachVolume", "FailedCreatePodSandBox", "NetworkNotReady":
		return hasSandbox
	case "FailedCreate":
		return hasEventSince(n, warning.Time, "SuccessfulCreate") || slices.ContainsFunc(n.children, func(child *node) bool {
			return child.Resource != nil && !warning.Time.IsZero() && !child.Resource.Created.Before(warning.Time)
		})
	}
	if n.Kind == "Pod" {
		return hasEventSince(n, warning.Time, "Started")
	}
	return slices.ContainsFunc(n.Events, func(e ci.EventSpan) bool {
		return e.End.After(warning.Time) && e.Reason != "ExternalProvisioning" && e.Reason != "Provisioning" ||
			e.End.Equal(warning.Time) && strings.HasSuffix(e.Reason, "Ready") && !strings.HasSuffix(e.Reason, "NotReady")
	})
}

// hasEventSince reports whether n has a Normal event with one of reasons at or after since.
func hasEventSince(n *node, since time.Time, reasons ...string) bool {
	return slices.ContainsFunc(n.Events, func(e ci.EventSpan) bool { return slices.Contains(reasons, e.Reason) && !e.End.Before(since) })
}
