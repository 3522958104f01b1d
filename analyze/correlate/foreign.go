package correlate

import (
	"slices"

	"github.com/flakesift/flakesift/internal/ci"
)

// isForeign reports whether rec, found by a query of this kind, is about another test's object.
func (s *scope) isForeign(rec *ci.Record, kind Kind) bool {
	name := objectName{rec.Namespace, rec.Object}
	switch {
	case s.byName[name] != nil:
		return false
	case rec.Kind == ci.Log && (kind == SameTime || kind == ClusterWide) && s.quotesOnlyOtherNamespaces(rec):
		return true
	case rec.Namespace == "":
		return false
	case s.claims.objects[name] > 0:
		return true
	case s.namespaces[rec.Namespace]:
		// An object that exists beside the test's own, and is not linked to them.
		return kind != NamedNamespace && s.hasObjectState() && slices.ContainsFunc(s.graph.byName[name], hasKnownLinks)
	case kind == NamedNamespace:
		return false
	case kind == NamedObject:
		return len(s.namespaces) > 0 && (hasGeneratedSuffix(rec.Namespace) || s.claims.namespaces[rec.Namespace] > 0)
	}
	return hasGeneratedSuffix(rec.Namespace) || len(s.namespaces) > 0 && s.claims.namespaces[rec.Namespace] > 0
}

// quotesOnlyOtherNamespaces reports whether a log entry's message has per-test
// namespaces, none of which is this test's. Controllers often log an object only there.
func (s *scope) quotesOnlyOtherNamespaces(rec *ci.Record) bool {
	namespaces := s.graph.findQuotedNamespaces(rec)
	return len(namespaces) > 0 && !slices.ContainsFunc(namespaces, func(namespace string) bool { return s.namespaces[namespace] })
}
