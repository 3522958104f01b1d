// Command fitmodel fits the parameters of the history model to history
// databases, and scores them on data that they were not fitted to.
//
//	go run ./internal/testutil/fitmodel -out analyze/history/parameters.json a.db b.db
//
// The labels of x.db are read from x.labels.jsonl, a fit.Label on each line.
// Without that file, failures are labelled by what happened next.
package main

import (
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/flakesift/flakesift/analyze/fit"
	"github.com/flakesift/flakesift/analyze/history"
	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/store"
	"github.com/flakesift/flakesift/internal/testutil/synthetic"
	"github.com/flakesift/flakesift/rules"
)

// simulationSeeds is the number of simulated histories for each project. Tests use other seeds.
const simulationSeeds = 2

type options struct {
	outputPath       string
	simulationWeight float64
	leaveOneOut      bool
	split            time.Time
	databasePaths    []string
}

func main() {
	var o options
	flag.StringVar(&o.outputPath, "out", "", "write the parameters, fitted to all data, to this `file`")
	flag.Float64Var(&o.simulationWeight, "simulation-weight", 0.06, "weight of a simulated failure, relative to a real one")
	flag.BoolVar(&o.leaveOneOut, "leave-one-out", false, "score each database with parameters fitted to the others")
	flag.Func("split", "score the runs from this `date` on with parameters fitted to the earlier runs", func(value string) (err error) {
		o.split, err = time.Parse(time.DateOnly, value)
		return err
	})
	flag.Parse()
	o.databasePaths = flag.Args()
	if err := run(context.Background(), o, os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "fitmodel:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, o options, stdout io.Writer) error {
	if len(o.databasePaths) == 0 {
		return errors.New("expected at least one history database as an argument")
	}
	set, err := rules.Load(rules.Options{Now: time.Now()})
	if err != nil {
		return err
	}
	datasets, examples := make([]fit.Dataset, len(o.databasePaths)), make([][]fit.Example, len(o.databasePaths))
	for i, path := range o.databasePaths {
		if datasets[i], err = loadDataset(ctx, path); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		examples[i] = datasets[i].CollectExamples(ci.Window{}, 1)
	}
	simulated := simulateExamples(o.simulationWeight)
	fitTo := func(examples ...[]fit.Example) *history.Parameters {
		return fit.Fit(slices.Concat(append(examples, simulated)...), history.DefaultParameters(), fit.DefaultPenalty)
	}
	score := func(i int, title string, parameters *history.Parameters, period ci.Window) {
		datasets[i].Index.Parameters = parameters
		printScores(stdout, filepath.Base(o.databasePaths[i])+", "+title, datasets[i].Predict(period, set))
	}
	parameters := fitTo(examples...)
	for i, dataset := range datasets {
		others := slices.Delete(slices.Clone(examples), i, i+1)
		if o.leaveOneOut {
			score(i, "held out", fitTo(others...), ci.Window{})
		}
		if !o.split.IsZero() {
			score(i, "held out from "+o.split.Format(time.DateOnly), fitTo(append(others, dataset.CollectExamples(ci.Window{End: o.split}, 1))...), ci.Window{Start: o.split})
		}
		score(i, "fitted", parameters, ci.Window{})
	}
	if o.outputPath == "" {
		return nil
	}
	text, err := json.Marshal(parameters, json.Deterministic(true), jsontext.WithIndent("  "))
	if err != nil {
		return err
	}
	return os.WriteFile(o.outputPath, append(text, '\n'), 0o644) //nolint:gosec // The file is source code.
}

func loadDataset(ctx context.Context, path string) (fit.Dataset, error) {
	db, err := store.OpenReadOnly(ctx, path)
	if err != nil {
		return fit.Dataset{}, err
	}
	past, err := db.Load(ctx, store.Query{})
	if err = errors.Join(err, db.Close()); err != nil {
		return fit.Dataset{}, err
	}
	index, labelPath := history.NewIndex(past), strings.TrimSuffix(path, filepath.Ext(path))+".labels.jsonl"
	text, err := os.ReadFile(labelPath) //nolint:gosec // The user names the file.
	if errors.Is(err, fs.ErrNotExist) {
		return fit.LabelByHindsight(index), nil
	} else if err != nil {
		return fit.Dataset{}, err
	}
	var labels []fit.Label
	for line := range strings.Lines(string(text)) {
		labels = append(labels, fit.Label{})
		if err := json.Unmarshal([]byte(line), &labels[len(labels)-1], json.RejectUnknownMembers(true)); err != nil {
			return fit.Dataset{}, fmt.Errorf("%s:%d: %w", labelPath, len(labels), err)
		}
	}
	return fit.ApplyLabels(index, labels)
}

// simulateExamples covers situations that the real histories may lack, such as PRs of a healthy project.
func simulateExamples(weight float64) []fit.Example {
	if weight <= 0 {
		return nil
	}
	var examples []fit.Example
	for i, project := range synthetic.Projects() {
		for seed := range simulationSeeds {
			simulation := synthetic.Simulate(project, uint64(10*seed+i)) //nolint:gosec // Both are small and positive.
			examples = append(examples, fit.Dataset{Index: history.NewIndex(simulation.Past), Labels: simulation.Truths}.CollectExamples(ci.Window{}, weight)...)
		}
	}
	return examples
}

func printScores(w io.Writer, title string, predictions []fit.Prediction) {
	_, _ = fmt.Fprintln(w, title)
	for _, label := range []ci.Verdict{ci.Flake, ci.Regression, ci.Broken} {
		var share fit.Share
		var columns strings.Builder
		for _, verdict := range []ci.Verdict{ci.Flake, ci.Regression, ci.Broken} {
			share = fit.ComputeShare(predictions, label, verdict)
			fmt.Fprintf(&columns, "  called %s %d, %.1f%% (%.1f%% by incident)", verdict, share.Count, 100*share.Proportion(), 100*share.ByIncident)
		}
		if share.Total > 0 {
			_, _ = fmt.Fprintf(w, "  %-10s %5d in %4.0f incidents:%s\n", label, share.Total, share.IncidentCount, columns.String())
		}
	}
}
