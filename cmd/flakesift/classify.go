package main

import (
	"github.com/spf13/cobra"

	"github.com/flakesift/flakesift/analyze"
	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/pipeline"
)

func newClassifyCommand(a *app) *cobra.Command {
	var o pipeline.ClassifyOptions
	cmd := &cobra.Command{
		Use:   "classify [SOURCE...]",
		Short: "Say whether a rerun will fix a failed job, and why",
		Long: `Classify reads the test results, logs and Kubernetes evidence of jobs, and gives
every failure a verdict, with its reason and the file and line of its evidence.

A SOURCE is a file, directory or archive, or - for standard input; the URL of a
GitHub run, job or PR, or of a Prow build; or a gs://, s3:// or oci:// URL.
Inside a GitHub workflow, the default SOURCE is the run of the triggering event.
Inside any CI job, local files take their job facts from the environment.
Nothing is posted or rerun without its flag.

The exit status is 0 for passed or flake, 1 for regression or broken, 3 for
unknown, and 2 on an error.`,
		Example: `  flakesift classify artifacts/
  flakesift classify must-gather.tar.gz junit.xml --markdown comment.md
  flakesift classify https://github.com/acme/shop/actions/runs/8841
  go test ./... 2>&1 | flakesift classify - --json -
  pytest --junitxml=out/junit.xml || flakesift classify out --conclusion failure`,
		RunE: func(cmd *cobra.Command, refs []string) error {
			o.Source.Refs = refs
			result, err := a.pipeline.Classify(cmd.Context(), o)
			if err != nil {
				return err
			}
			return toExitStatus(result.Verdict)
		},
	}
	addInputFlags(cmd, &o.InputOptions)
	addOutputFlags[*analyze.Report](cmd, &o.Outputs)
	flags := cmd.Flags()
	flags.BoolVar(&o.Publish.Comment, "comment", false, "keep one comment per workflow up to date on the PR")
	flags.BoolVar(&o.Publish.Labels, "labels", false, "with --comment, label the PR with its most severe verdict")
	flags.BoolVar(&o.Publish.CheckRun, "check-run", false, "add a check run with annotations to the commit")
	flags.BoolVar(&o.Publish.Rerun, "rerun", false, "rerun the failed jobs if every failure of the run is a flake")
	flags.BoolVar(&o.Publish.Wait, "wait", false, "with --rerun, wait for the rerun and classify it")
	flags.BoolVar(&o.Publish.DryRun, "dry-run", false, "print what would be posted or rerun, and do neither")
	return cmd
}

func toExitStatus(verdict ci.Verdict) error {
	switch verdict {
	case ci.Regression, ci.Broken:
		return exitStatus(exitFailed)
	case ci.Unknown:
		return exitStatus(exitUnknown)
	}
	return nil
}
