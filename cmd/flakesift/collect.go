package main

import (
	"fmt"
	"os"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/flakesift/flakesift/internal/collect"
	"github.com/flakesift/flakesift/internal/pipeline"
)

func newCollectCommand(a *app) *cobra.Command {
	var o pipeline.CollectOptions
	var maxSize string
	cmd := &cobra.Command{
		Use:   "collect --out DIR [-- COMMAND...]",
		Short: "Record a Kubernetes cluster while tests run",
		Long: `Collect runs COMMAND, and records its output and the cluster's events, pods, nodes,
workloads and crash logs in DIR, which classify then reads as one job. Have COMMAND
write its test results to DIR too. Without a command, collect takes one snapshot.

It exits with COMMAND's status. What it cannot record is a warning, never a failure.
It only reads from the cluster, never reads Secrets, and redacts what it writes.`,
		Example: `  flakesift collect --out artifacts -- pytest -v -n 4 --junitxml artifacts/junit.xml
  flakesift collect --out artifacts -n 'shop-*' --resource carts.shop.example -- make e2e
  flakesift classify artifacts`,
		RunE: func(cmd *cobra.Command, args []string) error {
			maxBytes, err := humanize.ParseBytes(maxSize)
			if err != nil {
				return fmt.Errorf("--max-size is %q, expected a size such as 200MiB", maxSize)
			}
			o.Command, o.Environ, o.MaxBytes = args, os.Environ(), int64(maxBytes)
			result, err := a.pipeline.Collect(cmd.Context(), o)
			if err == nil && result.ExitCode != 0 {
				return exitStatus(result.ExitCode)
			}
			return err
		},
	}
	flags := cmd.Flags()
	flags.SetInterspersed(false) // flags after COMMAND are its own
	flags.StringVarP(&o.OutputDir, "out", "o", "", "record into `DIR`")
	flags.StringSliceVarP(&o.Namespaces, "namespace", "n", nil, "save all container logs in the namespaces that match `PATTERN`; repeatable")
	flags.StringSliceVar(&o.Resources, "resource", nil, "also record the resource `PLURAL.GROUP`; repeatable")
	flags.StringVar(&o.Kubeconfig, "kubeconfig", "", "read the kubeconfig `FILE` (default: as kubectl)")
	flags.StringVar(&o.Context, "context", "", "use the kubeconfig context `NAME` (default: the current one)")
	flags.StringVar(&maxSize, "max-size", humanize.IBytes(collect.DefaultMaxBytes), "write at most `SIZE` to DIR")
	flags.StringVar(&o.Job.Name, "job", "", "the job's `NAME` (default: from the CI system, or DIR's name)")
	cobra.CheckErr(cmd.MarkFlagRequired("out"))
	return cmd
}
