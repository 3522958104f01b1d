package kube

import (
	"cmp"
	"slices"

	"github.com/flakesift/flakesift/internal/ci"
)

const (
	// maxObjects is above the 150,000 pods that Kubernetes supports in one cluster.
	maxObjects = 200_000
	// maxEventsPerObject limits an object's distinct warnings, and its distinct
	// Normal reasons. A pod typically has fewer than ten of each.
	maxEventsPerObject = 16
	// messagePrefixLength separates warnings that share a reason: the kubelet
	// reports both "Failed to pull image ..." and "Error: ErrImagePull" as Failed.
	messagePrefixLength = 16
	// terminatingVersion replaces the resource version of an object that is being
	// deleted, so that any earlier version is preferred.
	terminatingVersion = -1
)

// Inventory collects the objects of one file. The zero value is empty, and a
// nil Inventory discards its input. It is not safe for concurrent use.
type Inventory struct {
	objects []*ci.Object
	byRef   map[ci.ObjectRef]*ci.Object
}

// getObject returns the entry for ref, which it adds if necessary. It returns
// nil if there is no room.
func (inv *Inventory) getObject(ref ci.ObjectRef, location ci.Location) *ci.Object {
	if inv == nil {
		return nil
	}
	// Events about a node are in the default namespace, and the kubelet uses the node's name as its UID.
	if ref.Kind == "Node" {
		ref.Namespace, ref.UID = "", ""
	}
	object := inv.byRef[ref]
	if object == nil && len(inv.objects) < maxObjects {
		if inv.byRef == nil {
			inv.byRef = map[ci.ObjectRef]*ci.Object{}
		}
		object = &ci.Object{ObjectRef: ref, Location: location}
		inv.objects, inv.byRef[ref] = append(inv.objects, object), object
	}
	return object
}

func (inv *Inventory) addEvent(rec *ci.Record, objectUID string) {
	if rec.ObjectKind == "" || rec.Object == "" {
		return
	}
	object := inv.getObject(ci.ObjectRef{Kind: rec.ObjectKind, Namespace: rec.Namespace, Name: rec.Object, UID: objectUID}, rec.Location)
	switch {
	case object == nil:
	case rec.Level == ci.LevelWarning || rec.Level == ci.LevelError:
		addWarning(object, new(*rec))
	default:
		addEventSpan(object, ci.EventSpan{Reason: rec.Reason, Window: rec.Window()})
	}
}

func addEventSpan(object *ci.Object, span ci.EventSpan) {
	if i := slices.IndexFunc(object.Events, func(e ci.EventSpan) bool { return e.Reason == span.Reason }); i >= 0 {
		object.Events[i].Window = object.Events[i].Including(span.Start).Including(span.End)
	} else if len(object.Events) < maxEventsPerObject {
		object.Events = append(object.Events, span)
	}
}

// addWarning keeps the later of two similar warnings, with the earlier start.
// When the list is full, it drops the oldest entry.
func addWarning(object *ci.Object, rec *ci.Record) {
	prefix := func(r *ci.Record) string { return r.Message[:min(len(r.Message), messagePrefixLength)] }
	i := slices.IndexFunc(object.Warnings, func(w *ci.Record) bool { return w.Reason == rec.Reason && prefix(w) == prefix(rec) })
	if i < 0 {
		object.Warnings = append(object.Warnings, rec)
		if len(object.Warnings) > maxEventsPerObject {
			oldest := slices.MinFunc(object.Warnings, func(a, b *ci.Record) int { return a.Time.Compare(b.Time) })
			object.Warnings = slices.DeleteFunc(object.Warnings, func(w *ci.Record) bool { return w == oldest })
		}
		return
	}
	earlier, later := object.Warnings[i], rec
	if later.Time.Before(earlier.Time) {
		earlier, later = later, earlier
	}
	if start := later.Window().Including(earlier.Window().Start).Start; start.Before(later.Time) {
		later.First = start
	}
	object.Warnings[i] = later
}

// addResource keeps the latest version before the object's deletion, since later
// versions show only the teardown.
func (inv *Inventory) addResource(ref ci.ObjectRef, location ci.Location, added *ci.Resource) {
	object := inv.getObject(ref, location)
	if object == nil {
		return
	}
	if current := object.Resource; current != nil {
		deleted := cmp.Or(current.Deleted, added.Deleted)
		current.Deleted, added.Deleted = deleted, deleted
		if added.Version < current.Version || added.Version == terminatingVersion {
			return
		}
	}
	object.Resource, object.Location = added, location
}

// MergeInventories returns the distinct objects of a job's files, and
// invalidates inventories. An object without a UID is merged into the last one
// that has its kind, namespace and name.
func MergeInventories(inventories []*Inventory) []*ci.Object {
	var merged Inventory
	uidByName := map[ci.ObjectRef]string{}
	for _, hasUID := range []bool{true, false} {
		for _, inv := range inventories {
			for _, object := range inv.objects {
				if hasUID != (object.UID != "") {
					continue
				}
				name := ci.ObjectRef{Kind: object.Kind, Namespace: object.Namespace, Name: object.Name}
				object.UID = cmp.Or(object.UID, uidByName[name])
				uidByName[name] = object.UID
				merged.addObject(object)
			}
		}
	}
	return merged.objects
}

func (inv *Inventory) addObject(added *ci.Object) {
	object := inv.getObject(added.ObjectRef, added.Location)
	if object == nil {
		return
	}
	if added.Resource != nil {
		inv.addResource(added.ObjectRef, added.Location, added.Resource)
	}
	for _, span := range added.Events {
		addEventSpan(object, span)
	}
	for _, warning := range added.Warnings {
		addWarning(object, warning)
	}
}
