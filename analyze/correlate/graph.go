package correlate

import (
	"slices"
	"strings"

	"github.com/flakesift/flakesift/internal/ci"
)

// node is an object with its links to other objects.
type node struct {
	*ci.Object
	owner    *node
	children []*node
	// isReferencedOwner is set if another object's ownerReferences names it.
	isReferencedOwner bool

	// status is computed on first use by graph.getStatus.
	status *objectStatus
}

// objectName identifies the objects of any kind that have one name.
type objectName struct{ namespace, name string }

// graph links the objects of one job. Its maps have no empty lists.
type graph struct {
	nodes       []*node
	byName      map[objectName][]*node
	byNamespace map[string][]*node
	byKind      map[string][]*node
	// byNamePrefix holds each node under its name, and a node without an owner
	// under the prefixes of its name too.
	byNamePrefix map[string][]*node
	// hasNormalEvents is false if the job's events were filtered to warnings.
	hasNormalEvents bool
	// quotedNamespaces caches findQuotedNamespaces.
	quotedNamespaces map[*ci.Record][]string
}

func newGraph(objects []*ci.Object) *graph {
	g := &graph{byName: map[objectName][]*node{}, byNamespace: map[string][]*node{}, byKind: map[string][]*node{}, byNamePrefix: map[string][]*node{},
		quotedNamespaces: map[*ci.Record][]string{}}
	for _, object := range objects {
		g.addNode(object)
	}
	for _, n := range slices.Clone(g.nodes) {
		if n.Resource != nil {
			g.linkToOwner(n)
		}
	}
	for _, n := range g.nodes {
		if n.Resource == nil {
			g.linkByName(n)
		}
		for prefix := range ci.NamePrefixes(n.Name) {
			if prefix == n.Name || n.owner == nil {
				g.byNamePrefix[prefix] = append(g.byNamePrefix[prefix], n)
			}
		}
	}
	return g
}

func (g *graph) addNode(object *ci.Object) *node {
	n, name := &node{Object: object}, objectName{object.Namespace, object.Name}
	g.nodes = append(g.nodes, n)
	g.byName[name] = append(g.byName[name], n)
	g.byNamespace[n.Namespace] = append(g.byNamespace[n.Namespace], n)
	g.byKind[n.Kind] = append(g.byKind[n.Kind], n)
	g.hasNormalEvents = g.hasNormalEvents || len(n.Events) > 0
	return n
}

// findNode returns the last object that matches ref, or nil. An empty UID matches any.
func (g *graph) findNode(ref ci.ObjectRef) *node {
	for _, n := range slices.Backward(g.byName[objectName{ref.Namespace, ref.Name}]) {
		if n.Kind == ref.Kind && (n.UID == ref.UID || n.UID == "" || ref.UID == "") {
			return n
		}
	}
	return nil
}

// linkToOwner follows the first owner reference, and adds a node for an owner
// that the job's files lack. A static pod's owner, its node, is skipped.
func (g *graph) linkToOwner(n *node) {
	if len(n.Resource.Owners) == 0 || n.Resource.Owners[0].Kind == "Node" {
		return
	}
	ref := n.Resource.Owners[0]
	owner := g.findNode(ref) // a cluster-scoped owner
	if ref.Namespace = n.Namespace; owner == nil {
		owner = g.findNode(ref)
	}
	if owner == nil {
		owner = g.addNode(&ci.Object{ObjectRef: ref, Location: n.Location})
	}
	owner.isReferencedOwner = true
	n.owner, owner.children = owner, append(owner.children, n)
}

// getOwnerKinds returns the built-in kinds that create objects of a kind.
func getOwnerKinds(kind string) []string {
	switch kind {
	case "Pod":
		return []string{"ReplicaSet", "StatefulSet", "DaemonSet", "Job", "ReplicationController"}
	case "ReplicaSet":
		return []string{"Deployment"}
	case "Job":
		return []string{"CronJob"}
	}
	return nil
}

// linkByName finds the owner of an object that is known only from events. The
// built-in controllers name an object by appending one part to its owner's name.
func (g *graph) linkByName(n *node) {
	ownerName := n.Name[:max(strings.LastIndexByte(n.Name, '-'), 0)]
	for _, kind := range getOwnerKinds(n.Kind) {
		if owner := g.findNode(ci.ObjectRef{Kind: kind, Namespace: n.Namespace, Name: ownerName}); owner != nil {
			n.owner, owner.children = owner, append(owner.children, n)
			return
		}
	}
}

// findSelected returns the resources of a kind, among candidates, that have all labels of selector.
func findSelected(candidates []*node, kind string, selector map[string]string) (selected []*node, candidateCount int) {
candidates:
	for _, n := range candidates {
		if n.Kind != kind || n.Resource == nil {
			continue
		}
		candidateCount++
		for key, value := range selector {
			if label, ok := n.Resource.Labels[key]; !ok || label != value {
				continue candidates
			}
		}
		selected = append(selected, n)
	}
	return selected, candidateCount
}

// getDependencies returns the objects that n needs and does not own: a
// service's pods, and a pod's claims and unready nodes.
func (g *graph) getDependencies(n *node) []*node {
	resource := n.Resource
	switch {
	case resource == nil:
		return nil
	case n.Kind == "Service" && len(resource.Selector) > 0:
		pods, _ := findSelected(g.byNamespace[n.Namespace], "Pod", resource.Selector)
		return pods
	case n.Kind != "Pod":
		return nil
	}
	var dependencies []*node
	for _, claim := range resource.Claims {
		if pvc := g.findNode(ci.ObjectRef{Kind: "PersistentVolumeClaim", Namespace: n.Namespace, Name: claim}); pvc != nil {
			dependencies = append(dependencies, pvc)
		}
	}
	// An unscheduled pod depends on its eligible nodes only if all of them are down.
	var hosts []*node
	if resource.Node == "" {
		hosts, _ = findSelected(g.byKind["Node"], "Node", resource.Selector)
	} else if host := g.findNode(ci.ObjectRef{Kind: "Node", Name: resource.Node}); host != nil {
		hosts = []*node{host}
	}
	if !slices.ContainsFunc(hosts, func(host *node) bool { return getReadiness(host) != notReady }) {
		dependencies = append(dependencies, hosts...)
	}
	return dependencies
}

// findQuotedNamespaces returns the job's generated namespaces that a record's message contains.
func (g *graph) findQuotedNamespaces(rec *ci.Record) []string {
	namespaces, isCached := g.quotedNamespaces[rec]
	if !isCached && len(g.nodes) > 0 {
		namespaces = slices.DeleteFunc(findNames(rec.Message).identifiers, func(name string) bool { return g.byNamespace[name] == nil || !hasGeneratedSuffix(name) })
		g.quotedNamespaces[rec] = namespaces
	}
	return namespaces
}

// isSupersededState reports whether rec is a waiting state that its pod later
// left. A watch stream holds every version of a pod, and these states have no time.
func (g *graph) isSupersededState(rec *ci.Record) bool {
	if rec.Kind != ci.Container || rec.Type != "waiting" || rec.Level == ci.LevelInfo {
		return false
	}
	pod := g.findNode(ci.ObjectRef{Kind: "Pod", Namespace: rec.Namespace, Name: rec.Object})
	return pod != nil && pod.Resource != nil &&
		!slices.ContainsFunc(pod.Resource.ContainerFaults, func(fault *ci.Record) bool {
			return fault.Container == rec.Container && fault.Type == rec.Type && isSameWaitingCause(fault, rec)
		})
}

// isSameWaitingCause treats ErrImagePull and ImagePullBackOff as one state, between which the kubelet alternates.
func isSameWaitingCause(a, b *ci.Record) bool {
	return a.Reason == b.Reason || strings.Contains(a.Reason, "ImagePull") && strings.Contains(b.Reason, "ImagePull")
}
