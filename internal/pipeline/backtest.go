package pipeline

import (
	"context"
	"slices"

	"github.com/flakesift/flakesift/analyze/backtest"
	"github.com/flakesift/flakesift/analyze/history"
	"github.com/flakesift/flakesift/internal/store"
	"github.com/flakesift/flakesift/report"
	"github.com/flakesift/flakesift/rules"
)

// BacktestOptions are the options of Backtest.
type BacktestOptions struct {
	// Project.RuleDirs hold draft rules, which are added to the built-in and the project's rules.
	Project ProjectOptions
	Outputs Outputs
	Since   TimeSpec
	// Repo is empty for every repository.
	Repo string
}

// Backtest replays the history and scores the verdicts by what happened next.
func (p *Pipeline) Backtest(ctx context.Context, o BacktestOptions) (*backtest.Result, error) {
	err := p.checkOutputs(o.Outputs, o.Project)
	if err != nil {
		return nil, err
	}
	in := backtest.Input{Since: o.Since.Before(p.Now())}
	if in.Before, in.Rules, err = p.loadDraftRules(o.Project); err != nil {
		return nil, err
	}
	query := store.Query{Repo: o.Repo, FailedTestsOnly: true}
	if !in.Since.IsZero() {
		query.Since = in.Since.Add(-history.Lookback)
	}
	err = p.withHistory(ctx, store.OpenReadOnly, o.Project.getHistoryDSN(), func(db *store.Store) (err error) {
		in.Past, err = db.Load(ctx, query)
		return err
	})
	if err != nil {
		return nil, err
	}
	p.warnIfRepoHasNoJobs(o.Repo, in.Past)
	result := backtest.Run(in)
	return p.write(o.Outputs, result, report.NewBacktestView)
}

// loadDraftRules returns the rules without and with those of o.RuleDirs. Without any, before is nil.
func (p *Pipeline) loadDraftRules(o ProjectOptions) (before, after *rules.Set, err error) {
	currentDirs := ProjectOptions{}.listRuleDirs()
	if slices.ContainsFunc(o.RuleDirs, isInDefaultRulesDir) {
		// The project's rules are the draft, so the comparison is with the built-in rules.
		currentDirs = nil
	}
	options := rules.Options{Dirs: currentDirs, NoBuiltin: o.NoBuiltinRules, Now: p.Now()}
	if before, err = rules.Load(options); err != nil || len(o.RuleDirs) == 0 {
		return nil, before, err
	}
	options.Dirs = slices.Concat(currentDirs, o.RuleDirs)
	after, err = rules.Load(options)
	return before, after, err
}

func isInDefaultRulesDir(path string) bool {
	return isInDirectory(DefaultRulesDir, path)
}
