package github

import (
	"context"
	"fmt"
	"time"

	"github.com/flakesift/flakesift/analyze"
	"github.com/flakesift/flakesift/internal/ghclient"
)

// The poll interval starts short, for short jobs, and grows to 60 requests an hour, of a token's
// 1,000.
const (
	minPollInterval = 2 * time.Second
	maxPollInterval = time.Minute
)

// classifyReruns waits for the reruns that were started, whose end may fire no event,
// and classifies them. It returns nil if there is nothing to follow.
func (p *Publisher) classifyReruns(ctx context.Context, started []*run, runs int) (*analyze.Report, error) {
	if !p.Wait || len(started) == 0 {
		return nil, nil
	}
	source := started[0].url
	if runs > 1 {
		// The final report must still hold the runs that were not rerun.
		if len(p.Sources) != 1 {
			return nil, decline("--wait takes one run or one PR")
		}
		source = p.Sources[0]
	}
	for _, r := range started {
		p.printNotice(fmt.Sprintf("Waiting for attempt %d of %s", r.attempt+1, r.getName()))
		if err := p.waitForRerun(ctx, r); err != nil {
			return nil, err
		}
	}
	next, err := p.Again(ctx, source)
	if err != nil {
		return nil, err
	}
	for _, r := range splitByRun(next) {
		if r.runKey == started[0].runKey && r.attempt <= started[0].attempt {
			return nil, fmt.Errorf("%s still gives attempt %d", source, r.attempt)
		}
	}
	return next, nil
}

func (p *Publisher) waitForRerun(ctx context.Context, r *run) error {
	c, err := p.newClient(r)
	if err != nil {
		return err
	}
	owner, repo := r.splitRepo()
	for elapsed, interval := time.Duration(0), minPollInterval; elapsed < p.Config.Wait(); elapsed, interval = elapsed+interval, min(2*interval, maxPollInterval) {
		if err := p.Sleep(ctx, interval); err != nil {
			return err
		}
		latest, _, err := c.Actions.GetWorkflowRunByID(ctx, owner, repo, r.getActionsID())
		if err != nil && !mayHaveSucceeded(err) {
			return c.Explain(err, ghclient.WriteActions)
		}
		if latest.GetRunAttempt() > r.attempt && latest.GetStatus() == "completed" {
			return nil
		}
	}
	return fmt.Errorf("it has not finished in %.0f minutes: raise publish.wait_minutes", p.Config.Wait().Minutes())
}
