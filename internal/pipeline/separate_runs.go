package pipeline

import (
	"context"
	"fmt"
	"path"
	"slices"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/scan"
	"github.com/flakesift/flakesift/rules"
)

// checkSingleRun refuses files without a manifest that look like several runs,
// because history would store them as one job and lose the others.
func checkSingleRun(ctx context.Context, sources []ci.Source, o SourceOptions) error {
	i := slices.IndexFunc(sources, func(s ci.Source) bool { return s.Loose })
	if i < 0 || o.Facts.Run != "" {
		return nil
	}
	// Inside a CI job the files are that job's by default, and a suite that it runs twice is common.
	maxRepeats := 1
	if sources[i].Job.Run != "" {
		maxRepeats = 2
	}
	// A stream has no size, and cannot be read twice.
	files := slices.DeleteFunc(slices.Collect(sources[i].Files), func(f ci.File) bool { return f.Size == 0 })
	// Each file, inside archives too, is scanned as a job of its own, named after it.
	perFile := ci.Source{Files: slices.Values(files), Loose: true, Tasks: func(names []string) []string { return names }}
	results, err := scan.Run(ctx, []ci.Source{perFile}, scan.Options{Rules: &rules.Set{}})
	if err != nil {
		return err
	}
	if repeats := findRepeatedSuite(results, maxRepeats); repeats != nil {
		return fmt.Errorf("%s and %s hold results of the same tests, and would be stored as one job: "+
			"ingest each run separately with its own --run and the same --job, or pass --run if they are one run", repeats[0], repeats[1])
	}
	return nil
}

// findRepeatedSuite returns the names of more than maxRepeats files that each
// hold a run of one suite, or nil. Each of files is one file's results.
func findRepeatedSuite(files []*scan.Job, maxRepeats int) []string {
	// A log and a report of one run repeat the same tests, so only files of one type are compared.
	type key struct {
		extension string
		test      ci.TestID
	}
	firstFile, repeats := map[key]*scan.Job{}, map[*scan.Job][]string{}
	executedCounts := map[*scan.Job]int{}
	for _, file := range files {
		sharedCounts := map[*scan.Job]int{}
		for i := range file.Tests {
			if file.Tests[i].Outcome == ci.Skipped {
				continue
			}
			executedCounts[file]++
			k := key{path.Ext(file.Facts.Name), file.Tests[i].TestID}
			if other := firstFile[k]; other != nil {
				sharedCounts[other]++
			} else {
				firstFile[k] = file
			}
		}
		for other, sharedCount := range sharedCounts {
			// A retry repeats only the failed tests, and shards share only set-up steps.
			if 2*sharedCount > max(executedCounts[file], executedCounts[other]) {
				if repeats[other] = append(repeats[other], file.Facts.Name); len(repeats[other]) >= maxRepeats {
					return append([]string{other.Facts.Name}, repeats[other]...)
				}
			}
		}
	}
	return nil
}
