package correlate

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/redact"
	"github.com/flakesift/flakesift/internal/scan"
	"github.com/flakesift/flakesift/internal/truncate"
)

// maxStatusLength limits the status of a chain link.
const maxStatusLength = 400

// diagnose returns the chain to the object that best explains the failure, and
// the record of its reason. fault and wait may be nil.
func diagnose(s *scope, correlations []Correlation, fault *stuckReason, wait *outageWait) (*ci.Diagnosis, *scan.MatchedRecord) {
	diagnosis := &ci.Diagnosis{}
	cause := selectCause(s, correlations, fault)
	if wait != nil && wait.rule.Explains.Admits(s.Text, s.Symptoms()) {
		component := redact.Text(wait.getComponentName())
		diagnosis.Outage = &ci.Outage{Component: component, Rule: wait.rule.ID, Start: wait.record.Time, End: wait.end,
			Wait: wait.window, Location: wait.record.Location}
		message := fmt.Sprintf("waited %s for %s", getDuration(wait.window).Round(time.Second), component)
		cause = &stuckReason{wait.member, newStatusRecord(wait.member.node, "", message)}
	}
	if cause == nil {
		return nil, nil
	}
	for m := cause.member; m != nil; m = m.parent {
		link := ci.ChainLink{Kind: redact.Text(m.Kind), Namespace: redact.Text(m.Namespace), Name: redact.Text(m.Name),
			Status: summarizeState(m.node), Location: m.Location}
		if m.Resource != nil {
			link.Created = m.Resource.Created
		}
		if m == cause.member {
			link.Status, link.Location = cmp.Or(formatReason(cause.record), link.Status), cause.record.Location
		}
		link.Status = truncate.Text(redact.Text(link.Status), maxStatusLength, truncate.KeepStart)
		diagnosis.Chain = append(diagnosis.Chain, link)
	}
	slices.Reverse(diagnosis.Chain)
	return diagnosis, &scan.MatchedRecord{Record: *cause.record}
}

// selectCause prefers a reason that decides the verdict, then an unexplained
// fault, then the first stuck object. It returns nil if no object is stuck.
func selectCause(s *scope, correlations []Correlation, fault *stuckReason) *stuckReason {
	for _, decides := range []func(Correlation) bool{Correlation.IndicatesRegression, Correlation.IndicatesFlake} {
		for _, c := range correlations {
			if m := cmp.Or(c.member, s.findMember(&c.Record.Record)); decides(c) && c.Kind != AwaitedOutage && m != nil && m.isStuck() {
				return &stuckReason{m, &c.Record.Record}
			}
		}
	}
	if fault != nil {
		return fault
	}
	for _, m := range s.members {
		if m.isStuckLeaf() {
			if len(m.status.reasons) > 0 {
				return &stuckReason{m, m.status.reasons[0]}
			}
			return &stuckReason{m, newStatusRecord(m.node, "", summarizeState(m.node))}
		}
	}
	return nil
}
