package correlate

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/scan"
	"github.com/flakesift/flakesift/rules"
)

// minOutageWait is the shortest wait that can explain a failure. Shorter ones
// arise from rounding, and from objects that are created during a teardown.
const minOutageWait = 3 * time.Second

// outage is the interval in which one component was down.
type outage struct {
	rule   *rules.Rule
	record *scan.MatchedRecord
	// kinds are the kinds of object that the component reconciles.
	kinds []string
	// end is zero if the component was not seen again.
	end time.Time
}

// findOutages returns an outage for each timed record of a rule that has the key "outage".
func findOutages(findings []scan.Finding, g *graph) []outage {
	var outages []outage
	activityByKind := map[string][]time.Time{}
	for _, finding := range findings {
		spec := finding.Rule.Outage
		if spec == nil || finding.Rule.EffectiveVerdict() == rules.Noise {
			continue
		}
		for _, rec := range finding.MatchedRecords {
			if rec.Time.IsZero() {
				continue
			}
			o := outage{rule: finding.Rule, record: rec, kinds: slices.Concat(spec.Kinds, rec.Kinds)}
			o.closeAtRecovery(findings)
			for _, kind := range o.kinds {
				if _, cached := activityByKind[kind]; !cached {
					activityByKind[kind] = getKindActivity(g, kind)
				}
				times := activityByKind[kind]
				if i, _ := slices.BinarySearchFunc(times, rec.Time.Add(time.Second), time.Time.Compare); i < len(times) {
					o.closeAt(times[i])
				}
			}
			outages = append(outages, o)
		}
	}
	return outages
}

func (o *outage) closeAt(t time.Time) {
	if o.end.IsZero() || t.Before(o.end) {
		o.end = t
	}
}

// closeAtRecovery ends the outage at the component's first later record of the rule named by "until".
func (o *outage) closeAtRecovery(findings []scan.Finding) {
	for _, finding := range findings {
		if finding.Rule.ID != o.rule.Outage.Until {
			continue
		}
		for _, rec := range finding.MatchedRecords {
			if rec.Time.After(o.record.Time) && o.isFromComponent(&rec.Record) {
				o.closeAt(rec.Time)
			}
		}
	}
}

// isFromComponent errs towards true, since ending an outage early excuses less.
func (o *outage) isFromComponent(rec *ci.Record) bool {
	if name := o.rule.Outage.Component; name != "" {
		return strings.Contains(rec.File, name) || strings.Contains(rec.Text, name)
	}
	return rec.Namespace == o.record.Namespace || rec.Namespace == "" || o.record.Namespace == ""
}

func (o *outage) getComponentName() string {
	return cmp.Or(o.rule.Outage.Component, o.record.Object, strings.TrimSuffix(path.Base(o.record.File), ".log"))
}

// getKindActivity returns the sorted times at which objects of a kind were reconciled.
func getKindActivity(g *graph, kind string) []time.Time {
	var times []time.Time
	for _, n := range g.byKind[kind] {
		if !hasOtherScheduler(n) {
			times = append(times, getActivity(n)...)
		}
	}
	slices.SortFunc(times, time.Time.Compare)
	return times
}

func hasOtherScheduler(n *node) bool {
	return n.Kind == "Pod" && n.Resource != nil && n.Resource.Scheduler != "" && n.Resource.Scheduler != "default-scheduler"
}

// getActivity returns times at which an object's controller acted on it. For a
// pod, that controller is the scheduler.
func getActivity(n *node) []time.Time {
	var times []time.Time
	isPod := n.Kind == "Pod"
	for _, event := range n.Events {
		if !isPod || event.Reason == "Scheduled" {
			times = append(times, event.Start, event.End)
		}
	}
	for _, warning := range n.Warnings {
		if !isPod || warning.Reason == "FailedScheduling" {
			times = append(times, warning.First, warning.Time)
		}
	}
	for _, child := range n.children {
		times = append(times, getLifetime(child).Start)
	}
	if n.Resource != nil {
		for _, condition := range n.Resource.Conditions {
			// The API server sets the condition of a gated pod.
			if !isPod || condition.Type == "PodScheduled" && condition.Reason != "SchedulingGated" {
				times = append(times, condition.Changed)
			}
		}
		if !isPod {
			times = append(times, n.Resource.Started)
		}
	}
	return slices.DeleteFunc(times, time.Time.IsZero)
}

// getWaits returns the intervals in which m waited for its controller. An
// interval that was never completed has a zero end.
func getWaits(m *member) []ci.Window {
	resource := m.Resource
	if resource == nil || hasOtherScheduler(m.node) {
		return nil
	}
	activity := getActivity(m.node)
	if len(activity) == 0 {
		wasHandled := resource.ObservedGeneration > 0 || len(resource.Conditions) > 0 || m.status.readiness == ready
		if m.Kind == "Pod" {
			wasHandled = resource.Node != "" || len(resource.Conditions) > 0
		}
		// Some kinds never have a status, so its absence counts only for a named object.
		if !wasHandled && (m.isNamed || m.status.readiness == notReady) {
			return []ci.Window{{Start: resource.Created}}
		}
		activity = []time.Time{resource.Created}
	}
	waits := []ci.Window{{Start: resource.Created, End: slices.MinFunc(activity, time.Time.Compare)}}
	// A stale object waits too: its spec is newer than its status, or it is
	// not ready although all that it owns is.
	isStale := resource.ObservedGeneration > 0 && resource.ObservedGeneration < resource.Generation ||
		m.isStuckLeaf() && slices.ContainsFunc(m.children, func(child *node) bool { return child.Resource != nil })
	if isStale && m.Kind != "Pod" {
		waits = append(waits, ci.Window{Start: slices.MaxFunc(activity, time.Time.Compare)})
	}
	return waits
}

// outageWait is an object's wait for a component that was down.
type outageWait struct {
	*outage
	member *member
	window ci.Window
}

// findOutageWait returns a wait of the failure's objects that an outage explains, or nil.
func findOutageWait(outages []outage, s *scope) *outageWait {
	test := s.objectWindow
	if !test.IsKnown() {
		return nil
	}
	for i := range outages {
		o := &outages[i]
		down := ci.Window{Start: o.record.Time, End: cmp.Or(o.end, test.End)}
		if !o.rule.AppliesToTest(s.Test) || !down.Overlaps(test) {
			continue
		}
		for _, m := range s.members {
			if !slices.Contains(o.kinds, m.Kind) || lacksClaim(m.node, s.graph) {
				continue
			}
			for _, wait := range getWaits(m) {
				// A shared object's creation time says nothing about when this test ran.
				if !s.getTestWindow().IsKnown() && !wait.End.IsZero() {
					continue
				}
				isOpen := wait.End.IsZero()
				wait.End = cmp.Or(wait.End, m.Resource.Deleted, test.End)
				if wait = intersect(wait, test); explainsWait(down, wait, test, isOpen && m.isCurrent) {
					return &outageWait{o, m, wait}
				}
			}
		}
	}
	return nil
}

// lacksClaim reports whether a pod names a volume claim that was not recorded.
// A running scheduler might have left it pending too.
func lacksClaim(n *node, g *graph) bool {
	return n.Kind == "Pod" && n.Resource != nil && n.Resource.Node == "" && slices.ContainsFunc(n.Resource.Claims, func(claim string) bool {
		return g.findNode(ci.ObjectRef{Kind: "PersistentVolumeClaim", Namespace: n.Namespace, Name: claim}) == nil
	})
}

// explainsWait reports whether the outage covers most of a wait that made the
// test fail: one that lasted to the test's end, or for at least half of it.
func explainsWait(down, wait, test ci.Window, isOpen bool) bool {
	covered := getDuration(intersect(down, wait))
	failedTest := isOpen || test.End.Sub(wait.End) <= clockTolerance || 2*getDuration(wait) >= getDuration(test)
	return failedTest && covered >= minOutageWait && 2*covered >= getDuration(wait)
}

// intersect returns a window of negative duration if a and b are disjoint.
func intersect(a, b ci.Window) ci.Window {
	if b.Start.After(a.Start) {
		a.Start = b.Start
	}
	if b.End.Before(a.End) {
		a.End = b.End
	}
	return a
}

func getDuration(w ci.Window) time.Duration { return w.End.Sub(w.Start) }

func (w *outageWait) newCorrelation(s *scope) Correlation {
	return Correlation{Kind: AwaitedOutage, Name: w.member.Kind + " " + w.member.Name, Rule: w.rule, Record: w.record,
		TestSpecific: true, OverlapsWindow: true, Explains: w.rule.Explains.Admits(s.Text, s.Symptoms()), member: w.member}
}
