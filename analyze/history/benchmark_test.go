package history_test

import (
	"fmt"
	"testing"

	"github.com/flakesift/flakesift/analyze/history"
	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/testutil/synthetic"
)

// BenchmarkAssess measures what the model adds to classify: indexing as many
// jobs as the store loads, with nothing cached, and assessing ten failures.
func BenchmarkAssess(b *testing.B) {
	end := synthetic.Period().End
	past := &ci.Past{Observations: synthetic.History(end, 2500, 2000)}
	job := &ci.Observation{Job: ci.Job{Repo: "acme/shop", Name: "upgrade", PR: 1, Branch: "main", Started: end}}
	for i, test := range past.Observations[0].Tests[:10] {
		job.Failures = append(job.Failures, ci.ObservedFailure{Test: test, Excerpt: fmt.Sprintf("TimeoutError: route e2e-%x/storefront not admitted by the gateway after 60s", 1<<31+i)})
	}
	for b.Loop() {
		view := history.NewIndex(past).NewView(job)
		for i := range job.Failures {
			view.Assess(&job.Failures[i], nil)
		}
	}
}
