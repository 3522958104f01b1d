package kube

import (
	"cmp"
	"strings"
	"time"

	"github.com/flakesift/flakesift/internal/ci"
)

// event holds the fields of both core/v1 and events.k8s.io events.
type event struct {
	hasObject                             bool
	kind, name, namespace, uid, fieldPath string
	eventType, reason, message            string
	component, controller, host, instance string
	count, seriesCount                    int
	observed, first, last, repeated       time.Time
}

func eventFields() fields {
	object := &field{
		enter: func(r *resource, _ int) { r.event.hasObject = true },
		keys: fields{
			"kind":      stringField(func(r *resource) *string { return &r.event.kind }),
			"name":      stringField(func(r *resource) *string { return &r.event.name }),
			"namespace": stringField(func(r *resource) *string { return &r.event.namespace }),
			"uid":       stringField(func(r *resource) *string { return &r.event.uid }),
			"fieldPath": stringField(func(r *resource) *string { return &r.event.fieldPath }),
		},
	}
	source := &field{keys: fields{
		"component": stringField(func(r *resource) *string { return &r.event.component }),
		"host":      stringField(func(r *resource) *string { return &r.event.host }),
	}}
	message := stringField(func(r *resource) *string { return &r.event.message })
	controller := stringField(func(r *resource) *string { return &r.event.controller })
	count := intField(func(r *resource) *int { return &r.event.count })
	first := timeField(func(r *resource) *time.Time { return &r.event.first })
	last := timeField(func(r *resource) *time.Time { return &r.event.last })
	return fields{
		"involvedObject": object, "regarding": object,
		"source": source, "deprecatedSource": source,
		"message": message, "note": message,
		"reportingComponent": controller, "reportingController": controller,
		"count": count, "deprecatedCount": count,
		"firstTimestamp": first, "deprecatedFirstTimestamp": first,
		"lastTimestamp": last, "deprecatedLastTimestamp": last,
		"action": {}, "related": {},
		"type":              stringField(func(r *resource) *string { return &r.event.eventType }),
		"reason":            stringField(func(r *resource) *string { return &r.event.reason }),
		"reportingInstance": stringField(func(r *resource) *string { return &r.event.instance }),
		"eventTime":         timeField(func(r *resource) *time.Time { return &r.event.observed }),
		"series": {keys: fields{
			"count":            intField(func(r *resource) *int { return &r.event.seriesCount }),
			"lastObservedTime": timeField(func(r *resource) *time.Time { return &r.event.repeated }),
		}},
	}
}

func (r *resource) newEventRecord(file string) *ci.Record {
	e := &r.event
	rec := &ci.Record{
		File: file, Line: r.line,
		Time:      cmp.Or(e.repeated, e.last, e.observed, e.first, r.state.Created),
		First:     cmp.Or(e.first, e.observed),
		Namespace: cmp.Or(e.namespace, r.namespace), Object: e.name, ObjectKind: e.kind,
		Container: parseContainerName(e.fieldPath), Node: e.host, Component: cmp.Or(e.component, e.controller),
		Type: e.eventType, Reason: e.reason, Count: max(e.count, e.seriesCount), Message: e.message, EventUID: r.uid,
	}
	if rec.Component == "kubelet" {
		rec.Node = cmp.Or(rec.Node, e.instance)
	}
	return finishEvent(rec)
}

// finishEvent fills the derived fields of an event from any source.
func finishEvent(rec *ci.Record) *ci.Record {
	rec.Kind = ci.Event
	rec.Count = max(rec.Count, 1)
	rec.Message = strings.TrimSpace(rec.Message)
	switch rec.Type {
	case "Normal":
		rec.Level = ci.LevelInfo
	case "Warning":
		rec.Level = ci.LevelWarning
	case "Error":
		rec.Level = ci.LevelError
	}
	if !rec.First.Before(rec.Time) {
		rec.First = time.Time{}
	}
	if rec.ObjectKind == "Node" {
		rec.Node = cmp.Or(rec.Node, rec.Object)
	}
	if assigned, ok := strings.CutPrefix(rec.Message, "Successfully assigned "); ok && rec.Node == "" {
		_, rec.Node, _ = strings.Cut(assigned, " to ")
	}
	rec.Text = formatRecord(rec, rec.Type, rec.Reason)
	return rec
}

// formatRecord formats a record as one line: "Warning BackOff shop/cart-0: message".
func formatRecord(rec *ci.Record, labels ...string) string {
	object := rec.Object
	if rec.Namespace != "" {
		object = rec.Namespace + "/" + object
	}
	line := strings.Join(labels, " ") + " " + object + ": " + rec.Message
	return strings.Join(strings.Fields(line), " ")
}

// parseContainerName returns the name in a field path such as "spec.containers{api}".
func parseContainerName(fieldPath string) string {
	_, name, _ := strings.Cut(fieldPath, "ontainers{")
	return strings.TrimSuffix(name, "}")
}
