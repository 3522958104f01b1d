package kube

import (
	"maps"
	"strconv"
	"sync"
	"time"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/evidence/internal/lex"
	"github.com/flakesift/flakesift/internal/evidence/timestamp"
)

// resource holds the fields of a Kubernetes object that are used as evidence.
type resource struct {
	line                       int
	kind, name, namespace, uid string
	hasAPIVersion, isList      bool
	gracePeriodSeconds         int
	templateNodeSelector       map[string]string

	state ci.Resource
	event event
	pod   pod
}

// emit sends the resource's records and state to out.
func (r *resource) emit(out Output) {
	if r.kind == "Event" || r.kind == "" && r.event.hasObject {
		if r.event.hasObject || r.event.reason != "" || r.event.message != "" {
			out.emitEvent(r.newEventRecord(out.File), r.event.uid)
		}
		return
	}
	if r.kind == "Pod" || r.kind == "" {
		for _, rec := range r.newPodRecords(out.File) {
			if rec.Level != ci.LevelInfo {
				r.state.ContainerFaults = append(r.state.ContainerFaults, new(*rec))
			}
			out.Emit(rec)
		}
	}
	if r.kind != "" && r.name != "" && !r.state.Created.IsZero() {
		ref := ci.ObjectRef{Kind: r.kind, Namespace: r.namespace, Name: r.name, UID: r.uid}
		out.Inventory.addResource(ref, ci.Location{File: out.File, Line: r.line}, r.finishState())
	}
}

func (out Output) emitEvent(rec *ci.Record, objectUID string) {
	out.Inventory.addEvent(rec, objectUID)
	out.Emit(rec)
}

// finishState returns a copy of r.state with its derived fields filled.
func (r *resource) finishState() *ci.Resource {
	state := r.state
	state.Node = r.pod.node
	if r.kind != "Pod" && r.kind != "Node" {
		state.Labels = nil
	}
	if r.kind != "Pod" && r.kind != "Service" {
		state.Selector = r.templateNodeSelector
	}
	if !state.Deleted.IsZero() {
		state.Version = terminatingVersion
		// deletionTimestamp is the end of the grace period.
		state.Deleted = state.Deleted.Add(-time.Duration(r.gracePeriodSeconds) * time.Second)
	}
	return &state
}

// field says how to read one key of a resource. YAML and JSON are walked
// against the same fields, and keys without a field are skipped.
type field struct {
	set      func(r *resource, value string)      // for a scalar
	setEntry func(r *resource, key, value string) // for a mapping with arbitrary keys
	keys     fields                               // for a mapping, or each mapping of a list
	enter    func(r *resource, line int)          // called before each mapping's keys
	items    bool                                 // for a list of resources
}

type fields map[string]*field

// getEntryField returns the scalar field for one key of a mapping with arbitrary keys.
func (f *field) getEntryField(key string) *field {
	return &field{set: func(r *resource, value string) { f.setEntry(r, key, value) }}
}

func stringField(target func(*resource) *string) *field {
	return &field{set: func(r *resource, value string) { *target(r) = value }}
}

func intField(target func(*resource) *int) *field {
	return &field{set: func(r *resource, value string) { *target(r), _ = strconv.Atoi(value) }}
}

func timeField(target func(*resource) *time.Time) *field {
	return &field{set: func(r *resource, value string) { *target(r), _, _ = timestamp.Cut(value) }}
}

func mapField(target func(*resource) *map[string]string) *field {
	return &field{setEntry: func(r *resource, key, value string) {
		entries := target(r)
		if *entries == nil {
			*entries = map[string]string{}
		}
		(*entries)[key] = value
	}}
}

// resourceFields returns the top-level keys of lists, events and resources.
var resourceFields = sync.OnceValue(func() fields {
	top := eventFields()
	top["apiVersion"] = &field{set: func(r *resource, _ string) { r.hasAPIVersion = true }}
	top["kind"] = stringField(func(r *resource) *string { return &r.kind })
	top["items"] = &field{items: true}
	top["metadata"] = &field{keys: metadataFields()}
	top["spec"] = &field{keys: specFields()}
	top["status"] = &field{keys: statusFields()}
	return top
})

func metadataFields() fields {
	owner := func(r *resource) *ci.ObjectRef { return &r.state.Owners[len(r.state.Owners)-1] }
	return fields{
		"name":                       stringField(func(r *resource) *string { return &r.name }),
		"namespace":                  stringField(func(r *resource) *string { return &r.namespace }),
		"uid":                        stringField(func(r *resource) *string { return &r.uid }),
		"resourceVersion":            intField(func(r *resource) *int { return &r.state.Version }),
		"generation":                 intField(func(r *resource) *int { return &r.state.Generation }),
		"creationTimestamp":          timeField(func(r *resource) *time.Time { return &r.state.Created }),
		"deletionTimestamp":          timeField(func(r *resource) *time.Time { return &r.state.Deleted }),
		"deletionGracePeriodSeconds": intField(func(r *resource) *int { return &r.gracePeriodSeconds }),
		"labels":                     mapField(func(r *resource) *map[string]string { return &r.state.Labels }),
		"ownerReferences": {
			enter: func(r *resource, _ int) { r.state.Owners = append(r.state.Owners, ci.ObjectRef{}) },
			keys: fields{
				"kind": stringField(func(r *resource) *string { return &owner(r).Kind }),
				"name": stringField(func(r *resource) *string { return &owner(r).Name }),
				"uid":  stringField(func(r *resource) *string { return &owner(r).UID }),
			},
		},
	}
}

func desiredReplicasField() *field {
	return &field{set: func(r *resource, value string) {
		if count, err := strconv.Atoi(value); err == nil {
			r.state.DesiredReplicas = &count
		}
	}}
}

func specFields() fields {
	selector := mapField(func(r *resource) *map[string]string { return &r.state.Selector })
	claim := &field{set: func(r *resource, name string) { r.state.Claims = append(r.state.Claims, name) }}
	return fields{
		"nodeName":      stringField(func(r *resource) *string { return &r.pod.node }),
		"schedulerName": stringField(func(r *resource) *string { return &r.state.Scheduler }),
		"replicas":      desiredReplicasField(),
		"selector":      selector, "nodeSelector": selector,
		"template": {keys: fields{"spec": {keys: fields{"nodeSelector": mapField(func(r *resource) *map[string]string { return &r.templateNodeSelector })}}}},
		"volumes":  {keys: fields{"persistentVolumeClaim": {keys: fields{"claimName": claim}}}},
	}
}

func statusFields() fields {
	condition := func(r *resource) *ci.Condition { return &r.state.Conditions[len(r.state.Conditions)-1] }
	readyReplicas := intField(func(r *resource) *int { return &r.state.ReadyReplicas })
	status := fields{
		"phase":              stringField(func(r *resource) *string { return &r.state.Phase }),
		"startTime":          timeField(func(r *resource) *time.Time { return &r.state.Started }),
		"observedGeneration": intField(func(r *resource) *int { return &r.state.ObservedGeneration }),
		"readyReplicas":      readyReplicas, "numberReady": readyReplicas,
		"desiredNumberScheduled": desiredReplicasField(),
		"conditions": {
			enter: func(r *resource, line int) { r.state.Conditions = append(r.state.Conditions, ci.Condition{Line: line}) },
			keys: fields{
				"type":               stringField(func(r *resource) *string { return &condition(r).Type }),
				"status":             stringField(func(r *resource) *string { return &condition(r).Status }),
				"reason":             stringField(func(r *resource) *string { return &condition(r).Reason }),
				"message":            stringField(func(r *resource) *string { return &condition(r).Message }),
				"lastTransitionTime": timeField(func(r *resource) *time.Time { return &condition(r).Changed }),
			},
		},
	}
	maps.Copy(status, podStatusFields())
	return status
}

// classifyKey reports whether a leading top-level key proves that the document
// is a Kubernetes resource, and whether it can be one.
func classifyKey(key string, text []byte) (isResource, mayBeResource bool) {
	switch key {
	case "apiVersion", "involvedObject", "regarding":
		return true, true
	case "items":
		return lex.ContainsOneOf(text, "apiVersion", "resourceVersion", "involvedObject"), true
	}
	return false, resourceFields()[key] != nil
}
