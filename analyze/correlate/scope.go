package correlate

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/flakesift/flakesift/internal/ci"
)

const (
	// clockTolerance allows for API timestamps, which are truncated to seconds.
	clockTolerance = 2 * time.Second
	// maxTeardownDuration is how long before its owner an object may be deleted
	// and still count as part of the owner's final state.
	maxTeardownDuration = 30 * time.Second
)

// member is one of a test's objects, with the path by which it was reached.
type member struct {
	*node
	parent *member
	// isNamed is set for an object that the failure's text or the configuration names.
	isNamed bool
	// isCurrent is false for an object that was replaced, such as an evicted pod
	// of a ready ReplicaSet.
	isCurrent          bool
	hasStuckDescendant bool
}

func (m *member) isStuck() bool { return m.isCurrent && m.status.isStuck }

// isStuckLeaf reports whether m is stuck and nothing that it depends on is.
func (m *member) isStuckLeaf() bool { return m.isStuck() && !m.hasStuckDescendant }

// scope is a failure with the objects and namespaces that belong to it.
type scope struct {
	Failure
	// estimate is the failure's estimated window while Window is cleared, or zero.
	estimate ci.Window
	names    names
	graph    *graph
	// namespaces are those that the failure names, is configured with, or has objects in.
	namespaces map[string]bool
	members    []*member
	byName     map[objectName][]*member
	// claims is shared by the scopes of one job.
	claims *claims

	// objectWindow is Window, or else the window inferred from the objects.
	objectWindow ci.Window
	// ownsObjects is set if the objects were evidently created for this test alone.
	ownsObjects bool
}

// claims counts the failures that name each object and namespace.
type claims struct {
	objects    map[objectName]int
	namespaces map[string]int
}

// newScopes resolves the objects that each failure names. A failure that names
// only a per-test namespace then gets the objects in it that no other failure names.
func newScopes(g *graph, failures []Failure) []*scope {
	shared := &claims{objects: map[objectName]int{}, namespaces: map[string]int{}}
	scopes := make([]*scope, len(failures))
	for i := range failures {
		s := &scope{Failure: failures[i], names: findNames(failures[i].Text), graph: g, claims: shared,
			namespaces: map[string]bool{}, byName: map[objectName][]*member{}}
		if s.IsWindowEstimated {
			s.estimate, s.Window = s.Window, ci.Window{}
		}
		s.addNamedObjects()
		for name := range s.byName {
			shared.objects[name]++
		}
		for namespace := range s.namespaces {
			shared.namespaces[namespace]++
		}
		scopes[i] = s
	}
	for _, s := range scopes {
		if len(s.members) == 0 {
			s.addNamespaceObjects()
		}
		s.ownsObjects = s.hasOnlyOwnObjects()
		s.applyEstimate()
		s.inferWindow()
	}
	return scopes
}

func (s *scope) addNamedObjects() {
	for _, namespace := range s.Namespaces {
		s.namespaces[namespace] = true
	}
	for _, name := range s.names.identifiers {
		if s.graph.byNamespace[name] != nil || hasGeneratedSuffix(name) && s.isNamespaceQualifier(name) {
			s.namespaces[name] = true
		}
	}
	var roots []*node
	for _, prefix := range s.ObjectPrefixes {
		roots = append(roots, s.filterCandidates(s.graph.byNamePrefix[strings.TrimSuffix(prefix, "-")])...)
	}
	for _, name := range s.names.identifiers {
		roots = append(roots, s.resolveName(name)...)
	}
	// A node that the failure names is better shown as the end of its pod's chain.
	slices.SortStableFunc(roots, func(a, b *node) int { return min(len(b.Namespace), 1) - min(len(a.Namespace), 1) })
	for _, root := range roots {
		s.addMember(&member{node: root, isNamed: true, isCurrent: true})
		if root.Namespace != "" {
			s.namespaces[root.Namespace] = true
		}
	}
}

// isNamespaceQualifier reports whether the failure's text has name as in "name/object".
func (s *scope) isNamespaceQualifier(name string) bool {
	return strings.Contains(s.Text, " "+name+"/")
}

// resolveName returns the objects that have this name. If none of them is known
// as a resource or an owner, it adds those that are named after it.
func (s *scope) resolveName(name string) []*node {
	candidates := s.graph.byNamePrefix[name]
	exact := s.filterCandidates(slices.DeleteFunc(slices.Clone(candidates), func(n *node) bool { return n.Name != name }))
	if s.namespaces[name] || !strings.Contains(name, "-") || slices.ContainsFunc(exact, hasKnownLinks) {
		return exact
	}
	return s.filterCandidates(slices.DeleteFunc(slices.Clone(candidates), func(n *node) bool { return countSuffixes(n.Name, name) > maxSuffixCount }))
}

func hasKnownLinks(n *node) bool { return n.Resource != nil || n.isReferencedOwner }

// filterCandidates returns the candidates that the failure can mean. It returns
// nil if that is ambiguous: if they are in several namespaces, none of which the
// failure names, or if one name was reused and the test's window is unknown.
func (s *scope) filterCandidates(candidates []*node) []*node {
	candidates = slices.DeleteFunc(slices.Clone(candidates), func(n *node) bool { return n.Kind == "Namespace" || !existedDuring(s.Window, n) })
	// kubectl's tables may omit the namespace of an object that a dump has too.
	for _, prefer := range []func(*node) bool{
		func(n *node) bool { return s.namespaces[n.Namespace] },
		func(n *node) bool { return n.Namespace != "" },
	} {
		if slices.ContainsFunc(candidates, prefer) {
			candidates = slices.DeleteFunc(candidates, func(n *node) bool { return !prefer(n) })
		}
	}
	seen := map[ci.ObjectRef]bool{}
	for _, n := range candidates {
		ref := ci.ObjectRef{Kind: n.Kind, Namespace: n.Namespace, Name: n.Name}
		isElsewhere := !s.namespaces[n.Namespace] && (n.Namespace != candidates[0].Namespace || len(s.namespaces) > 0 && hasGeneratedSuffix(n.Namespace))
		if isElsewhere || seen[ref] && !s.Window.IsKnown() {
			return nil
		}
		seen[ref] = true
	}
	return candidates
}

func (s *scope) addNamespaceObjects() {
	for _, namespace := range slices.Sorted(maps.Keys(s.namespaces)) {
		if !hasGeneratedSuffix(namespace) && !slices.Contains(s.Namespaces, namespace) {
			continue
		}
		for _, n := range s.graph.byNamespace[namespace] {
			if n.owner == nil && s.claims.objects[objectName{namespace, n.Name}] == 0 && existedDuring(s.Window, n) {
				s.addMember(&member{node: n, isCurrent: true})
			}
		}
	}
}

// addMember adds m and everything that it owns or depends on.
func (s *scope) addMember(m *member) {
	name := objectName{m.Namespace, m.Name}
	if i := slices.IndexFunc(s.byName[name], func(other *member) bool { return other.node == m.node }); i >= 0 {
		s.byName[name][i].isNamed = s.byName[name][i].isNamed || m.isNamed
		markAncestors(m, s.byName[name][i])
		return
	}
	status := s.graph.getStatus(m.node)
	s.members, s.byName[name] = append(s.members, m), append(s.byName[name], m)
	markAncestors(m, m)
	for _, child := range slices.Concat(m.children, status.dependencies) {
		if existedDuring(s.Window, child) {
			s.addMember(&member{node: child, parent: m, isCurrent: m.isCurrent && !s.wasReplaced(child, m)})
		}
	}
}

// markAncestors records in the ancestors of m that target, which is m's object, is stuck or leads to a stuck object.
func markAncestors(m, target *member) {
	if m.isCurrent && (target.isStuck() || target.hasStuckDescendant) {
		for ancestor := m.parent; ancestor != nil && ancestor != target; ancestor = ancestor.parent {
			ancestor.hasStuckDescendant = true
		}
	}
}

// wasReplaced reports whether child no longer determined the state of parent at the end of the test.
func (s *scope) wasReplaced(child *node, parent *member) bool {
	isParentReady, deleted := parent.status.readiness == ready, getLifetime(child).End
	switch {
	case isParentReady && (child.Kind == "Pod" || parent.Kind == "Pod" || child.Resource == nil || !deleted.IsZero()):
		return true
	case child.Resource == nil && !child.isReferencedOwner:
		// Its owner has deleted a pod since, or it is missing from a dump that has its siblings.
		return hasEventSince(parent.node, getLifetime(child).Start, "SuccessfulDelete") ||
			slices.ContainsFunc(parent.children, func(n *node) bool { return n.Kind == child.Kind && n.Resource != nil })
	case deleted.IsZero():
		return false
	}
	return !slices.ContainsFunc([]time.Time{getLifetime(parent.node).End, s.Window.End}, func(end time.Time) bool {
		return !end.IsZero() && end.Sub(deleted) <= maxTeardownDuration
	})
}

// hasObjectState reports whether the job's files show the state of the failure's objects.
func (s *scope) hasObjectState() bool {
	return slices.ContainsFunc(s.members, func(m *member) bool { return m.isNamed && m.Resource != nil || m.isStuck() })
}

// findMember returns the member that rec is about, or nil.
func (s *scope) findMember(rec *ci.Record) *member {
	name := objectName{rec.Namespace, rec.Object}
	if rec.ObjectKind == "Node" {
		name.namespace = ""
	}
	for _, m := range slices.Backward(s.byName[name]) {
		if rec.ObjectKind == "" || rec.ObjectKind == m.Kind {
			return m
		}
	}
	return nil
}
