package store

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"strconv"
	"strings"

	"github.com/flakesift/flakesift/internal/ci"
)

const (
	// maxKeyBytes keeps three of a job's fields within one entry of a PostgreSQL index.
	maxKeyBytes = 800
	// digestSize bytes of SHA-256 make a collision infeasible.
	digestSize = 16
)

// record is an observation without its outcomes, as it is stored and exported.
// Its JSON names, and those of the types in it, are part of both formats.
type record struct {
	Job ci.Job `json:"job"`
	// Content replaces the run in the key of a job that has no run ID.
	Content  string               `json:"content,omitempty"`
	Failures []ci.ObservedFailure `json:"failures,omitempty"`
	Findings []ci.ObservedFinding `json:"findings,omitempty"`
	Lost     bool                 `json:"lost,omitzero"`
}

// newRecord selects the fields that history keeps.
func newRecord(o *ci.Observation) record {
	j := o.Job
	r := record{Failures: o.Failures, Findings: o.Findings, Lost: o.Lost, Job: ci.Job{
		Repo: sanitizeText(j.Repo), Name: sanitizeText(j.Name), Run: sanitizeText(j.Run), Attempt: j.Attempt, Conclusion: j.Conclusion,
		Commit: sanitizeText(j.Commit), Base: j.Base, Branch: sanitizeText(j.Branch), PR: j.PR, Author: j.Author,
		Started: j.Started.UTC(), Finished: j.Finished.UTC(), URL: j.URL,
		System: j.System, Workflow: sanitizeText(j.Workflow), Event: j.Event, DefaultBranch: j.DefaultBranch, Fork: j.Fork,
		AuthorHasWriteAccess: j.AuthorHasWriteAccess, Merged: j.Merged, MergesBase: j.MergesBase, AllowFailure: j.AllowFailure,
	}}
	if len(o.Failures) > 0 {
		r.Job.Changed = j.Changed
	}
	if j.Run == "" {
		r.Content = computeContentKey(r.Job, o)
	}
	return r
}

// computeContentKey digests a job's results, and nothing that depends on rules.
func computeContentKey(j ci.Job, o *ci.Observation) string {
	parts := []string{j.Commit, j.Base, j.Branch, strconv.Itoa(j.PR), j.URL, string(j.Conclusion),
		strconv.FormatInt(j.Started.UnixMilli(), 10), strconv.FormatInt(j.Finished.UnixMilli(), 10)}
	for i, outcome := range o.Outcomes {
		if outcome != ci.Absent {
			parts = append(parts, o.Tests[i].Class, o.Tests[i].Name, string(outcome))
		}
	}
	for _, failure := range o.Failures {
		parts = append(parts, failure.Excerpt)
	}
	return hex.EncodeToString(computeDigest(parts...))
}

// computeKey digests the record's identity except for its workflow. A missing
// attempt number means the first attempt. In format 1 this is the whole row ID.
func (r *record) computeKey() []byte {
	return computeDigest(normalizeRepo(r.Job.Repo), r.Job.Name, r.Job.Run, strconv.Itoa(max(r.Job.Attempt, 1)), r.Content)
}

// computeID returns the row ID: the key, and then the digest of the workflow if it is known.
func (r *record) computeID() []byte {
	if r.Job.Workflow == "" {
		return r.computeKey()
	}
	return append(r.computeKey(), computeDigest(r.Job.Workflow)...)
}

func computeDigest(parts ...string) []byte {
	var joined []byte
	for _, part := range parts {
		joined = append(append(joined, part...), 0)
	}
	sum := sha256.Sum256(joined)
	return sum[:digestSize:digestSize]
}

func computeChecksum(parts ...string) int64 {
	return int64(binary.BigEndian.Uint64(computeDigest(parts...)))
}

// sanitizeText replaces the bytes that a PostgreSQL text column cannot hold.
func sanitizeText(text string) string {
	return strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\x00", "\uFFFD")
}

// normalizeRepo returns a repository's name for keys and columns. Hosts ignore its letter case.
func normalizeRepo(repo string) string { return strings.ToLower(sanitizeText(repo)) }

// Validate returns an error if an observation cannot be stored.
func Validate(o *ci.Observation) error {
	for _, field := range []struct{ name, value string }{
		{"repo", o.Job.Repo}, {"name", o.Job.Name}, {"run", o.Job.Run}, {"commit", o.Job.Commit}, {"branch", o.Job.Branch},
	} {
		if len(field.value) > maxKeyBytes {
			return fmt.Errorf("the job's %s has %d bytes; expected at most %d bytes", field.name, len(field.value), maxKeyBytes)
		}
	}
	if len(o.Tests) != len(o.Outcomes) {
		return fmt.Errorf("the job has %d tests and %d outcomes; expected equal counts", len(o.Tests), len(o.Outcomes))
	}
	return nil
}
