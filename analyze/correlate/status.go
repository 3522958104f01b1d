package correlate

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/flakesift/flakesift/internal/ci"
)

// objectStatus is the state of an object at the end of its recorded life.
type objectStatus struct {
	readiness    readiness
	dependencies []*node
	// reasons says why the object is not ready, the most informative first.
	// Those of level info describe the state and are not faults.
	reasons []*ci.Record
	isStuck bool
}

func (g *graph) getStatus(n *node) *objectStatus {
	if n.status != nil {
		return n.status
	}
	status := &objectStatus{readiness: getReadiness(n), dependencies: g.getDependencies(n)}
	n.status = status
	if n.Kind == "Service" && slices.ContainsFunc(status.dependencies, func(pod *node) bool { return getReadiness(pod) == ready }) {
		status.readiness = ready
	}
	if status.readiness == ready {
		return status
	}
	status.reasons = slices.DeleteFunc(slices.Clone(n.Warnings), func(warning *ci.Record) bool { return !canBlock(n, warning) || isResolved(n, warning) })
	// Of the warnings about one fault, the longest has the cause and the others only its effect.
	slices.SortStableFunc(status.reasons, func(a, b *ci.Record) int { return len(b.Message) - len(a.Message) })
	if n.Resource != nil {
		status.reasons = slices.Concat(status.reasons, n.Resource.ContainerFaults, g.checkSelector(n))
	}
	status.isStuck = status.readiness == notReady || len(status.reasons) > 0
	if status.readiness == notReady {
		status.reasons = append(status.reasons, newConditionRecords(n)...)
	}
	return status
}

// checkSelector returns a record if no dumped object has the labels that a service, an
// unscheduled pod or a workload without pods selects. It does not depend on any controller's events.
func (g *graph) checkSelector(n *node) []*ci.Record {
	selector := n.Resource.Selector
	if len(selector) == 0 || n.Resource.Node != "" || hasEventSince(n, time.Time{}, "TriggeredScaleUp", "Nominated") {
		return nil
	}
	// A DaemonSet is content with no node, and a workload's pods report for themselves.
	if n.Kind != "Pod" && n.Kind != "Service" && (n.Kind == "DaemonSet" || len(n.children) > 0 || getReadiness(n) != notReady) {
		return nil
	}
	kind, candidates := "Node", g.byKind["Node"]
	if n.Kind == "Service" {
		kind, candidates = "Pod", g.byNamespace[n.Namespace]
	}
	selected, candidateCount := findSelected(candidates, kind, selector)
	if len(selected) > 0 || candidateCount == 0 {
		return nil
	}
	var labels []string
	for _, key := range slices.Sorted(maps.Keys(selector)) {
		labels = append(labels, key+"="+selector[key])
	}
	message := fmt.Sprintf("no %s has the labels %s (%d checked)", strings.ToLower(kind), strings.Join(labels, ","), candidateCount)
	return []*ci.Record{newStatusRecord(n, "NoMatching"+kind, message)}
}

// newConditionRecords returns a record for each abnormal condition, those with a message first.
func newConditionRecords(n *node) []*ci.Record {
	var records []*ci.Record
	for _, c := range n.Resource.Conditions {
		if hasNegativePolarity(c) != (c.Status == "True") {
			continue
		}
		rec := newStatusRecord(n, c.Reason, c.Message)
		rec.Type, rec.Time, rec.Line = c.Type, c.Changed, c.Line
		rec.Text = formatStatusText(n, c.Type+"="+c.Status+" "+formatReason(rec))
		records = append(records, rec)
	}
	slices.SortStableFunc(records, func(a, b *ci.Record) int { return len(b.Message) - len(a.Message) })
	return records
}

func newStatusRecord(n *node, reason, message string) *ci.Record {
	rec := &ci.Record{Kind: ci.Status, Location: n.Location, Level: ci.LevelInfo,
		Namespace: n.Namespace, Object: n.Name, ObjectKind: n.Kind, Reason: reason, Message: message}
	rec.Text = formatStatusText(n, formatReason(rec))
	return rec
}

func formatStatusText(n *node, status string) string {
	return strings.Join(strings.Fields(n.Kind+" "+path.Join(n.Namespace, n.Name)+": "+status), " ")
}

// formatReason returns a record's reason and message on one line, without its object.
func formatReason(rec *ci.Record) string {
	text := rec.Message
	switch {
	case rec.Kind == ci.Container && rec.Container != "":
		text = "container " + rec.Container + " " + text
	case rec.Kind != ci.Container && rec.Reason != "":
		text = strings.TrimSuffix(rec.Reason+": "+text, ": ")
	}
	return strings.Join(strings.Fields(text), " ")
}

// summarizeState describes an object's state without its cause.
func summarizeState(n *node) string {
	resource, readiness := n.Resource, getReadiness(n)
	switch {
	case resource == nil:
		return "state not recorded"
	case readiness == notReady && resource.ObservedGeneration < resource.Generation && (resource.DesiredReplicas != nil || resource.ObservedGeneration > 0) && n.Kind != "Pod":
		return fmt.Sprintf("generation %d was not reconciled", resource.Generation)
	case resource.DesiredReplicas != nil && resource.ObservedGeneration > 0 && len(getOwnerKinds(n.Kind))+len(n.children) > 0:
		return fmt.Sprintf("%d of %d replicas ready", resource.ReadyReplicas, *resource.DesiredReplicas)
	case readiness == ready:
		return "ready"
	case n.Kind == "Pod" && resource.Node == "":
		return "not scheduled"
	case n.Kind == "Pod":
		return cmp.Or(resource.Phase, "Pending") + " on node " + resource.Node + ", not ready"
	case readiness == notReady:
		return cmp.Or(resource.Phase, "not ready")
	}
	return cmp.Or(resource.Phase, "no status reported")
}
