package correlate

import (
	"slices"
	"strings"
	"time"

	"github.com/flakesift/flakesift/internal/ci"
)

// existedDuring is true unless the times of n exclude a known window.
func existedDuring(window ci.Window, n *node) bool {
	if !window.IsKnown() {
		return true
	}
	window, lifetime := window.Widen(clockTolerance, clockTolerance), getLifetime(n)
	return !lifetime.Start.After(window.End) && (lifetime.End.IsZero() || !lifetime.End.Before(window.Start))
}

// getLifetime returns when an object was created and deleted. Either time may
// be zero. Without a resource, they are those of its first event and of its Killing event.
func getLifetime(n *node) ci.Window {
	if n.Resource != nil {
		return ci.Window{Start: n.Resource.Created, End: n.Resource.Deleted}
	}
	var seen ci.Window
	var killed time.Time
	for _, event := range n.Events {
		if seen = seen.Including(event.Start).Including(event.End); event.Reason == "Killing" {
			killed = event.End
		}
	}
	// A container that fails its liveness probe is killed too, and then restarted.
	if seen.End.After(killed) {
		killed = time.Time{}
	}
	for _, warning := range n.Warnings {
		seen = seen.Including(warning.Window().Start)
	}
	return ci.Window{Start: seen.Start, End: killed}
}

// hasOnlyOwnObjects reports whether the failure has objects, and all of its
// namespaced roots were evidently created for this test alone.
func (s *scope) hasOnlyOwnObjects() bool {
	rootCount := 0
	for _, m := range s.members {
		if m.parent != nil || m.Namespace == "" {
			continue
		}
		isPerTest := hasGeneratedSuffix(m.Namespace) || hasGeneratedSuffix(m.Name) && m.Kind != "Pod" || slices.Contains(s.Namespaces, m.Namespace) ||
			slices.ContainsFunc(s.ObjectPrefixes, func(prefix string) bool { return strings.HasPrefix(m.Name, prefix) })
		if !isPerTest || s.claims.objects[objectName{m.Namespace, m.Name}] > 1 {
			return false
		}
		rootCount++
	}
	return rootCount > 0
}

// applyEstimate restores an estimated window, unless the test's own objects give
// a better one: they did not exist then, or are stuck, so that the test failed
// waiting for them. An object that is ready may be a fixture from long before.
func (s *scope) applyEstimate() {
	if !s.estimate.IsKnown() || s.ownsObjects && slices.ContainsFunc(s.members, func(m *member) bool {
		return !getLifetime(m.node).Start.IsZero() && (m.isStuck() || m.parent == nil && !existedDuring(s.estimate, m.node))
	}) {
		return
	}
	s.Window, s.members = s.estimate, nil
	clear(s.byName)
	if s.addNamedObjects(); len(s.members) == 0 {
		s.addNamespaceObjects()
	}
}

// inferWindow starts the test at the creation of its first object.
func (s *scope) inferWindow() {
	s.objectWindow = s.Window
	var lifetimes ci.Window
	for _, m := range s.members {
		lifetime := getLifetime(m.node)
		if m.Namespace != "" && (m.parent == nil || m.owner != nil) {
			lifetimes = lifetimes.Including(lifetime.Start).Including(lifetime.End)
		}
	}
	if s.Window.IsKnown() || !lifetimes.IsKnown() {
		return
	}
	s.objectWindow = lifetimes
	if s.Duration > 0 {
		s.objectWindow.End = lifetimes.Start.Add(s.Duration)
	}
}

// getTestWindow returns the test's window, if the results or its own objects give one.
func (s *scope) getTestWindow() ci.Window {
	if s.ownsObjects && s.objectWindow.IsKnown() {
		return s.objectWindow
	}
	return s.Window
}
