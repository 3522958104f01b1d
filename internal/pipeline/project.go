package pipeline

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/config"
	"github.com/flakesift/flakesift/internal/store"
	"github.com/flakesift/flakesift/rules"
)

// The paths that are used, if they exist, when ProjectOptions names no others.
const (
	DefaultRulesDir    = ".flakesift/rules"
	DefaultConfigPath  = ".flakesift/config.yaml"
	DefaultHistoryPath = ".flakesift/history.db"
)

// NoHistory is the value of ProjectOptions.History that disables history even if DefaultHistoryPath exists.
const NoHistory = "none"

// ProjectOptions locate a project's configuration, rules and history.
type ProjectOptions struct {
	ConfigPath     string
	RuleDirs       []string
	NoBuiltinRules bool
	// History is a SQLite path, a postgres:// URL or NoHistory.
	History string

	// needsExamples also loads the built-in rules' examples, which is slower.
	needsExamples bool
}

// getHistoryDSN is for verbs that write history or require it.
func (o ProjectOptions) getHistoryDSN() string { return cmp.Or(o.History, DefaultHistoryPath) }

// findOptionalHistoryDSN is empty if history is disabled, or none was named and the default does not exist.
func (o ProjectOptions) findOptionalHistoryDSN() string {
	if o.History == NoHistory {
		return ""
	}
	return cmp.Or(o.History, getPathIfExists(DefaultHistoryPath))
}

func (o ProjectOptions) loadConfig() (config.Config, error) {
	if path := cmp.Or(o.ConfigPath, getPathIfExists(DefaultConfigPath)); path != "" {
		return config.Load(path)
	}
	return config.Config{}, nil
}

// listRuleDirs returns the directories of the user's rules.
func (o ProjectOptions) listRuleDirs() []string {
	if len(o.RuleDirs) == 0 && getPathIfExists(DefaultRulesDir) != "" {
		return []string{DefaultRulesDir}
	}
	return o.RuleDirs
}

func getPathIfExists(path string) string {
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return ""
	}
	return path
}

// project is the loaded form of ProjectOptions.
type project struct {
	config config.Config
	rules  *rules.Set
	// historyDSN is empty without history.
	historyDSN string
}

func (p *Pipeline) loadProject(o ProjectOptions) (*project, error) {
	cfg, err := o.loadConfig()
	if err != nil {
		return nil, err
	}
	set, err := rules.Load(rules.Options{Dirs: o.listRuleDirs(), NoBuiltin: o.NoBuiltinRules, OmitExamples: !o.needsExamples, Now: p.Now()})
	if err != nil {
		return nil, err
	}
	return &project{config: cfg, rules: set, historyDSN: o.findOptionalHistoryDSN()}, nil
}

// withHistory opens the history at dsn, calls use, and closes it.
func (p *Pipeline) withHistory(ctx context.Context, open func(context.Context, string) (*store.Store, error), dsn string, use func(*store.Store) error) error {
	if dsn == NoHistory {
		return errors.New("--history is none, but this command needs a history: expected a file or a postgres:// URL")
	}
	db, err := open(ctx, dsn)
	if err != nil {
		return err
	}
	db.Now, db.Redactor = p.Now, p.Redactor
	return errors.Join(use(db), db.Close())
}

// warnIfRepoHasNoJobs keeps a mistyped repository from reading as one without failures. repo may be empty.
func (p *Pipeline) warnIfRepoHasNoJobs(repo string, past *ci.Past) {
	if repo != "" && len(past.Observations) == 0 {
		p.Log.Warnf("the history holds no job of the repository %q in the selected period", repo)
	}
}
