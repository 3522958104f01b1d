package correlate

import (
	"slices"
	"time"

	"github.com/flakesift/flakesift/internal/redact"
	"github.com/flakesift/flakesift/internal/scan"
	"github.com/flakesift/flakesift/rules"
)

// Kind says what a failure and a record have in common. History stores these values.
type Kind string

// The kinds, from the most to the least specific.
const (
	StuckObject    Kind = "stuck-object"    // the record is the reason why an object of the test is stuck
	AwaitedOutage  Kind = "awaited-outage"  // an object of the test waited for the component that was down
	TestNamespace  Kind = "test-namespace"  // the configuration derives the namespace from the test's name
	TestObject     Kind = "test-object"     // the configuration derives the object from the test's name
	OwnedObject    Kind = "owned-object"    // owner references or claims lead to the object
	NamedObject    Kind = "named-object"    // the failure names the object, or a prefix of its name
	NamedNamespace Kind = "named-namespace" // the failure names the namespace
	NamedKind      Kind = "named-kind"      // the failure names a kind that the reporting controller reconciles
	ClusterWide    Kind = "cluster-wide"    // the incident is widespread, or its rule has reach: cluster
	SameTime       Kind = "same-time"       // only the times overlap
)

// Correlation is a rule's match that is relevant to a failure.
type Correlation struct {
	Kind Kind
	// Name is the namespace, object or kind that the two have in common.
	Name   string
	Rule   *rules.Rule
	Record *scan.MatchedRecord
	// TestSpecific is set if Name identifies one test, so that no window is needed.
	TestSpecific bool
	// OverlapsWindow is set if the record's time is known to overlap the test's.
	OverlapsWindow bool
	// Explains is set if the rule's "explains" condition accepts the failure.
	Explains bool
	// IsContradicted is set for a flake rule if one of the test's objects is stuck
	// for a reason that no flake rule accounts for.
	IsContradicted bool

	member *member // the stuck or waiting object, for StuckObject and AwaitedOutage
}

// IndicatesFlake reports whether the record is an incident that explains the failure.
func (c Correlation) IndicatesFlake() bool {
	return c.Rule.EffectiveVerdict() == rules.Flake && c.Explains && c.Kind != SameTime && !c.IsContradicted
}

// IndicatesRegression reports whether the record shows a lasting fault in the test's own objects.
func (c Correlation) IndicatesRegression() bool {
	return c.Rule.EffectiveVerdict() == rules.Regression && c.Explains && c.TestSpecific
}

// Describe returns a phrase to follow the rule's summary, such as "at 10:04:05 on cart-0".
func (c Correlation) Describe() string {
	var phrase string
	switch c.Kind {
	case AwaitedOutage:
		phrase = "while " + c.Name + " waited for it"
	case TestNamespace:
		phrase = "in the test's namespace, " + c.Name
	case TestObject:
		phrase = "on the test's " + c.Name
	case StuckObject, OwnedObject, NamedObject:
		phrase = "on " + c.Name
	case NamedNamespace:
		phrase = "in the namespace " + c.Name
	case NamedKind:
		phrase = "in the " + c.Name + " controller"
	case ClusterWide:
		phrase = "across the cluster"
	case SameTime:
		phrase = "elsewhere in the cluster"
	}
	if c.OverlapsWindow {
		phrase = "at " + c.Record.Time.UTC().Format(time.TimeOnly) + " " + phrase
	}
	return redact.Text(phrase)
}

func containsRule(correlations []Correlation, rule *rules.Rule) bool {
	return slices.ContainsFunc(correlations, func(c Correlation) bool { return c.Rule == rule })
}
