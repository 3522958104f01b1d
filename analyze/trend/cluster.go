package trend

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"github.com/flakesift/flakesift/analyze"
	"github.com/flakesift/flakesift/internal/failuretext/fingerprint"
	"github.com/flakesift/flakesift/rules"
)

const (
	// Failures with different text have one cause if minSharedPercent of the runs
	// with either have both, in minSharedEpisodes separate episodes. Two breaks
	// that merely overlap share many runs, but only one episode.
	minSharedPercent, minSharedEpisodes = 80, 3
	// minOutageClusters is how many clusters, seen in exactly the same runs, are
	// one event, such as the loss of the Kubernetes cluster under a suite.
	minOutageClusters = 5
	// maxMergeCandidates bounds the clusters of one run that another is compared with.
	maxMergeCandidates = 50
)

// cluster is the failures of one cause, oldest first.
type cluster struct {
	failures []*failure
	runs     []*run
	// genericGroup is the fingerprint group, from 1, of a cluster whose text is generic.
	genericGroup int
	cause        *Cause
	// sample is the failure that cause quotes.
	sample *failure
}

// clusterFailures groups all failures into causes.
func (a *aggregator) clusterFailures() []*cluster {
	clusters := mergeByKey(a.clusterByText(), 2, (*cluster).getFlakeRuleID)
	clusters = mergeCooccurring(mergeByKey(clusters, minOutageClusters, (*cluster).encodeRuns))
	for _, c := range clusters {
		for _, f := range c.failures {
			f.cluster = c
		}
	}
	return clusters
}

// clusterByText groups near matches. Unrelated tests time out with the same
// text, so a generic failure is grouped only within its test.
func (a *aggregator) clusterByText() []*cluster {
	count := 0
	for _, r := range a.runs {
		count += len(r.failures)
	}
	failures, keys := make([]*failure, 0, count), make([]analyze.CauseKey, 0, count)
	for _, r := range a.runs {
		for i := range r.failures {
			f := &r.failures[i]
			f.fingerprint = r.GetFingerprint(i)
			key := analyze.CauseKey{Fingerprint: f.fingerprint}
			if f.isIncident {
				key.Rule = f.rule.ID
			}
			failures, keys = append(failures, f), append(keys, key)
		}
	}
	type groupTest struct {
		group int
		test  *failedTest
	}
	var clusters []*cluster
	byKey := map[groupTest]*cluster{}
	for i, group := range analyze.GroupCauses(keys) {
		f, key := failures[i], groupTest{group: group}
		if !f.isIncident && keys[i].Fingerprint.IsGeneric() {
			key.test = f.test
		}
		if byKey[key] == nil {
			byKey[key] = &cluster{}
			clusters = append(clusters, byKey[key])
			if key.test != nil && !keys[i].Fingerprint.IsEmpty() {
				byKey[key].genericGroup = group + 1
			}
		}
		byKey[key].add(f)
	}
	return clusters
}

// getVariantID returns a failure's fingerprint, qualified as clusterByText qualifies it.
func (a *aggregator) getVariantID(f *failure) string {
	parts := []string{f.test.Class, f.test.Name, ""}
	if j := f.test.job; j != nil {
		parts[2] = j.name
	}
	switch text := f.fingerprint; {
	case f.isIncident:
		parts = []string{f.rule.ID}
	case !text.IsGeneric():
		return a.getFingerprintID(text)
	case !text.IsEmpty():
		parts = append(parts, a.getFingerprintID(text))
	}
	return fmt.Sprintf("%.6x", sha256.Sum256([]byte(strings.Join(parts, "\x00"))))
}

func (a *aggregator) getFingerprintID(f *fingerprint.Fingerprint) string {
	id, found := a.fingerprintIDs[f]
	if !found {
		id = f.ID()
		a.fingerprintIDs[f] = id
	}
	return id
}

func (c *cluster) add(f *failure) {
	c.failures = append(c.failures, f)
	if len(c.runs) == 0 || c.runs[len(c.runs)-1] != f.run {
		c.runs = append(c.runs, f.run)
	}
}

func mergeClusters(parts []*cluster) *cluster {
	if len(parts) == 1 {
		return parts[0]
	}
	var failures []*failure
	for _, part := range parts {
		failures = append(failures, part.failures...)
	}
	slices.SortStableFunc(failures, func(a, b *failure) int { return cmp.Compare(a.run.Order, b.run.Order) })
	merged := &cluster{}
	for _, f := range failures {
		merged.add(f)
	}
	return merged
}

// findMajorityRule returns the rule of at least half of failures, or nil.
func findMajorityRule(failures []*failure) *rules.Rule {
	var matched counter[*rules.Rule]
	for _, f := range failures {
		if f.rule != nil {
			matched.add(f.rule)
		}
	}
	if rule := matched.getMostFrequent(); 2*matched.counts[rule] >= len(failures) {
		return rule
	}
	return nil
}

// getFlakeRuleID returns the flake rule that explains a cluster in which no failure persisted, or "".
func (c *cluster) getFlakeRuleID() string {
	rule := findMajorityRule(c.failures)
	if rule == nil || rule.EffectiveVerdict() != rules.Flake || slices.ContainsFunc(c.failures, func(f *failure) bool { return f.isPersistent }) {
		return ""
	}
	return rule.ID
}

func (c *cluster) encodeRuns() string {
	var key []byte
	for _, r := range c.runs {
		key = binary.AppendUvarint(key, uint64(r.Order))
	}
	return string(key)
}

// mergeByKey merges the clusters that share a key other than "", where at least minCount do.
func mergeByKey(clusters []*cluster, minCount int, getKey func(*cluster) string) []*cluster {
	var keys []string
	byKey := map[string][]*cluster{}
	for _, c := range clusters {
		key := getKey(c)
		if byKey[key] = append(byKey[key], c); len(byKey[key]) == 1 {
			keys = append(keys, key)
		}
	}
	var result []*cluster
	for _, key := range keys {
		if key == "" || len(byKey[key]) < minCount {
			result = append(result, byKey[key]...)
		} else {
			result = append(result, mergeClusters(byKey[key]))
		}
	}
	return result
}

// mergeCooccurring merges each cluster into a larger one that fails in the same runs.
func mergeCooccurring(clusters []*cluster) []*cluster {
	slices.SortStableFunc(clusters, func(a, b *cluster) int { return cmp.Compare(len(b.runs), len(a.runs)) })
	var roots []*cluster
	rootsByRun, members := map[*run][]*cluster{}, map[*cluster][]*cluster{}
	for _, c := range clusters {
		var sharedRuns, sharedEpisodes counter[*cluster]
		for i, r := range c.runs {
			// The runs of other jobs may lie between two of one job.
			continuesEpisode := r.previous != nil && containsRun(c.runs[:i], r.previous)
			// The latest roots are the nearest in size.
			for _, root := range rootsByRun[r][max(0, len(rootsByRun[r])-maxMergeCandidates):] {
				if sharedRuns.add(root); !continuesEpisode {
					sharedEpisodes.add(root)
				}
			}
		}
		if i := slices.IndexFunc(sharedRuns.items, func(root *cluster) bool {
			return c.occursWith(root, sharedRuns.counts[root], sharedEpisodes.counts[root])
		}); i >= 0 {
			members[sharedRuns.items[i]] = append(members[sharedRuns.items[i]], c)
			continue
		}
		roots, members[c] = append(roots, c), []*cluster{c}
		for _, r := range c.runs {
			rootsByRun[r] = append(rootsByRun[r], c)
		}
	}
	for i, root := range roots {
		roots[i] = mergeClusters(members[root])
	}
	return roots
}

func containsRun(runs []*run, r *run) bool {
	_, found := slices.BinarySearchFunc(runs, r, func(a, b *run) int { return cmp.Compare(a.Order, b.Order) })
	return found
}

func (c *cluster) occursWith(root *cluster, runCount, episodeCount int) bool {
	if c.genericGroup != 0 && c.genericGroup == root.genericGroup {
		// The same generic text in the same runs needs no further evidence.
		return runCount*100 >= minSharedPercent*len(c.runs)
	}
	return episodeCount >= minSharedEpisodes && runCount*100 >= minSharedPercent*(len(c.runs)+len(root.runs)-runCount)
}
