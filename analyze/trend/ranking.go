package trend

import (
	"cmp"
	"math"
	"slices"

	"github.com/flakesift/flakesift/analyze/history"
	"github.com/flakesift/flakesift/internal/ci"
)

const (
	// retryImpact is what a failure costs, in failed runs, when a retry hides it.
	retryImpact = 0.1
	// fixFirstCount is as many causes as a maintainer takes on in a morning.
	fixFirstCount = 3
	// halfLifeCount is how often urgency halves over the period, so that what
	// began yesterday can outrank what has nearly stopped.
	halfLifeCount = 4
	// breakUrgencyFactor raises what is failing now, since no rerun gets past it.
	breakUrgencyFactor = 2
	// coveredUrgencyFactor discounts the runs that a higher entry also failed, so
	// that the list does not name one problem three times.
	coveredUrgencyFactor = 0.25
)

// assignImpact divides each failed run of the period among its causes. A PR's own
// bug is CI working as intended and costs nothing. An unexplained failure counts once per PR.
func (a *aggregator) assignImpact() {
	type clusterSource struct {
		cluster *cluster
		source  history.Source
	}
	isCounted := map[clusterSource]bool{}
	for _, r := range a.getPeriodRuns() {
		failed, retried := map[*cluster]*failure{}, map[*cluster]*failure{}
		for i := range slices.Backward(r.failures) {
			if f := &r.failures[i]; f.Retried {
				retried[f.cluster] = f
			} else {
				failed[f.cluster] = f
			}
		}
		for c, f := range retried {
			if failed[c] == nil {
				f.impact = retryImpact / float64(len(retried))
			}
		}
		for c, f := range failed {
			if !r.Series.IsBaseBranch && f.verdict != ci.Flake && f.verdict != ci.Broken {
				key := clusterSource{c, r.Source()}
				isRepeat := isCounted[key]
				if isCounted[key] = true; isRepeat || f.isPersistent {
					continue
				}
			}
			f.impact, f.hours = 1/float64(len(failed)), r.getHours()/float64(len(failed))
		}
	}
}

// addCauses describes the clusters, and ranks those that pass the owner filter.
func (a *aggregator) addCauses(r *Report, clusters []*cluster) {
	r.Causes, r.Fixed = []*Cause{}, []*Cause{}
	for _, c := range clusters {
		if c.cause = a.describeCause(c); !a.matchesOwnerFilter(c.cause.Owners) {
			continue
		}
		if c.cause.FailureCount > 0 {
			r.Causes = append(r.Causes, c.cause)
		}
		if c.cause.State == Fixed {
			r.Fixed = append(r.Fixed, c.cause)
		}
	}
	slices.SortFunc(r.Causes, compareImpact)
	slices.SortFunc(r.Fixed, func(x, y *Cause) int { return cmp.Or(y.LastSeen.Compare(x.LastSeen), compareImpact(x, y)) })
	for i, c := range r.Causes {
		c.Rank = i + 1
	}
	r.FixFirst = a.selectFixFirst(clusters)
}

// compareImpact orders the cause with more impact first.
func compareImpact(a, b *Cause) int {
	return cmp.Or(cmp.Compare(b.Impact, a.Impact), cmp.Compare(b.Runs.Count, a.Runs.Count), cmp.Compare(b.FailureCount, a.FailureCount),
		cmp.Compare(a.Fingerprint, b.Fingerprint))
}

// selectFixFirst puts first what fails everywhere, because it blocks everyone, and then goes by urgency.
func (a *aggregator) selectFixFirst(clusters []*cluster) []string {
	selected, covered := []string{}, a.newRunSet()
	candidates := slices.DeleteFunc(slices.Clone(clusters), func(c *cluster) bool {
		wasSeenOnce := c.cause.State == Active && c.cause.Runs.Count < 2
		return c.cause.Rank == 0 || !c.cause.IsUnresolved() || c.cause.Impact == 0 || wasSeenOnce
	})
	for len(selected) < fixFirstCount && len(candidates) > 0 {
		urgency := map[*cluster]float64{}
		for _, c := range candidates {
			urgency[c] = a.computeUrgency(c, covered)
		}
		next := slices.MinFunc(candidates, func(x, y *cluster) int {
			return cmp.Or(compareTrueFirst(x.cause.FailsEverywhere, y.cause.FailsEverywhere), cmp.Compare(urgency[y], urgency[x]), compareImpact(x.cause, y.cause))
		})
		selected, candidates = append(selected, next.cause.Fingerprint), slices.DeleteFunc(candidates, func(c *cluster) bool { return c == next })
		for _, f := range next.failures {
			if !f.Retried {
				covered.Add(f.run.Order)
			}
		}
	}
	return selected
}

func (a *aggregator) computeUrgency(c *cluster, covered history.RunSet) float64 {
	urgency := 0.0
	for _, f := range a.getPeriodFailures(c.failures) {
		age := a.Period.End.Sub(f.run.Job.Started).Hours() / a.Period.End.Sub(a.Period.Start).Hours()
		impact := f.impact * math.Exp2(-halfLifeCount*age)
		if covered.Contains(f.run.Order) {
			impact *= coveredUrgencyFactor
		}
		urgency += impact
	}
	if c.cause.State == Failing {
		urgency *= breakUrgencyFactor
	}
	return history.Round(urgency)
}
