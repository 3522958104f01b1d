// Package rules owns the signatures: the built-in pack, the rule language, the
// loader and the matcher.
package rules

import (
	"slices"
	"time"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/failuretext"
	"github.com/flakesift/flakesift/internal/pattern"
)

// Verdict is what a rule says of the text that it matches.
type Verdict string

// The verdicts that a rule can give.
const (
	Flake      Verdict = "flake"
	Regression Verdict = "regression"
	Note       Verdict = "note"  // shown, never decides
	Noise      Verdict = "noise" // routine or deliberate
)

// Target is what a rule looks at: a failure's text, or a kind of record.
type Target string

// The targets.
const (
	InFailure   Target = "failure"
	InLog              = Target(ci.Log)
	InEvent            = Target(ci.Event)
	InContainer        = Target(ci.Container)
	// InStuck is the reason why one of a failed test's objects is stuck: an
	// unresolved warning, a container state or a condition.
	InStuck Target = "stuck"
)

// State is a stage in the lifecycle of a Kubernetes object.
type State string

// The states.
const (
	Ready    State = "ready"
	Deletion State = "deletion"
)

// Reach says which tests an incident can affect.
type Reach string

// The values of Reach.
const (
	Touched Reach = "touched" // tests that use what it names, or all if it is widespread
	Cluster Reach = "cluster" // every test that ran at the time
)

// File is the content of one rule file.
type File struct {
	Rules      []*Rule      `json:"rules,omitempty"`
	Milestones []*Milestone `json:"milestones,omitempty"`
}

// Selector selects failures or records.
type Selector struct {
	// In defaults to the failure alone.
	In List[Target] `json:"in,omitempty"`
	// Match must hold, and so must one of Any if there are any, and none of Unless.
	Match  Conditions       `json:"match,omitzero"`
	Any    List[Conditions] `json:"any,omitempty"`
	Unless List[Conditions] `json:"unless,omitempty"`

	// indexedLiterals is the result of Literals, if the pack index holds it.
	indexedLiterals *[]pattern.Literal
}

// Milestone says which records show that their object reached a state.
type Milestone struct {
	State State `json:"state"`
	Selector
}

// Rule is one signature.
type Rule struct {
	ID      string  `json:"id"`
	Summary string  `json:"summary,omitempty"`
	Verdict Verdict `json:"verdict,omitempty"`
	Selector
	// Tests limits the failures that the rule matches or explains, and Jobs the jobs in which it applies.
	Tests Pattern `json:"tests,omitzero"`
	Jobs  Pattern `json:"jobs,omitzero"`

	AtLeast Threshold `json:"at_least,omitzero"`
	// After and Before keep the records seen after, or before, their object reached a state.
	After    State    `json:"after,omitempty"`
	Before   State    `json:"before,omitempty"`
	Explains Explains `json:"explains,omitzero"`
	// Outage is set if a matching record starts an outage of a component.
	Outage *Outage `json:"outage,omitempty"`

	Category string `json:"category,omitempty"`
	Advice   string `json:"advice,omitempty"`
	Owner    string `json:"owner,omitempty"`
	Issue    string `json:"issue,omitempty"`
	// Expires is the last day, in UTC, on which the rule excuses anything.
	Expires Date `json:"expires,omitzero"`
	// Disabled disables the earlier rule with this id.
	Disabled bool     `json:"disabled,omitempty"`
	Examples Examples `json:"examples,omitzero"`

	// File is where the rule was read, and Builtin is set if that is in the built-in pack.
	File    string `json:"-"`
	Builtin bool   `json:"-"`
	// Expired is set by Load.
	Expired bool `json:"-"`
}

// Outage describes the component whose outage a record starts.
type Outage struct {
	// Component is its name. It defaults to the pod or file that wrote the record.
	Component string `json:"component,omitempty"`
	// Kinds are reconciled by it, in addition to those that its log names.
	Kinds List[string] `json:"kinds,omitempty"`
	// Until is the ID of a rule whose records show that the component is back.
	Until string `json:"until,omitempty"`
}

// Threshold is how much evidence makes a finding.
type Threshold struct {
	// Count is occurrences, with an event's repeats, and Objects is distinct objects.
	Count   int `json:"count,omitempty"`
	Objects int `json:"objects,omitempty"`
	// Within is the span that must hold them. Without it, that is the whole job.
	Within Duration `json:"within,omitzero"`
}

// Explains says which failures a finding can account for.
type Explains struct {
	// Symptoms and Failure each admit a failure. With neither, any symptom does.
	Symptoms List[failuretext.Symptom] `json:"symptoms,omitempty"`
	Failure  Pattern                   `json:"failure,omitzero"`
	// Lead and Lag are how long the incident lasted before and after a record.
	Lead  *Duration `json:"lead,omitempty"`
	Lag   *Duration `json:"lag,omitempty"`
	Reach Reach     `json:"reach,omitempty"`
}

// An incident is logged some seconds after it starts, and recovery takes longer.
const (
	defaultLead = 15 * time.Second
	defaultLag  = time.Minute
)

// Span returns the window of an incident that was recorded during w.
func (e *Explains) Span(w ci.Window) ci.Window {
	return w.Widen(e.Lead.getOrDefault(defaultLead), e.Lag.getOrDefault(defaultLag))
}

// Admits reports whether a failure with this text and these symptoms can be explained.
func (e *Explains) Admits(text string, symptoms []failuretext.Symptom) bool {
	if len(e.Symptoms) == 0 && e.Failure.IsZero() {
		return len(symptoms) > 0
	}
	return slices.ContainsFunc(symptoms, func(s failuretext.Symptom) bool { return slices.Contains(e.Symptoms, s) }) ||
		!e.Failure.IsZero() && e.Failure.Match(text)
}

// Examples are texts that a rule must, and must not, match.
type Examples struct {
	Match   List[Example] `json:"match,omitempty"`
	NoMatch List[Example] `json:"no_match,omitempty"`
}

// Looks reports whether the selector looks at the target.
func (s *Selector) Looks(at Target) bool {
	return slices.Contains(s.In, at) || len(s.In) == 0 && at == InFailure
}

// AppliesToJob reports whether the rule's scope admits a job of this name.
func (r *Rule) AppliesToJob(name string) bool { return r.Jobs.IsZero() || r.Jobs.Match(name) }

// AppliesToTest reports whether the rule's scope admits a test of this name.
func (r *Rule) AppliesToTest(name string) bool { return r.Tests.IsZero() || r.Tests.Match(name) }

// EffectiveVerdict returns the verdict that the rule gives today. Once expired, a flake is
// only a note, and so is noise, which then hides nothing.
func (r *Rule) EffectiveVerdict() Verdict {
	if r.Expired && r.Verdict != Regression {
		return Note
	}
	return r.Verdict
}

// Conditional reports whether a match depends on other records of the job.
func (r *Rule) Conditional() bool {
	return r.After != "" || r.Before != "" || r.AtLeast != Threshold{}
}
