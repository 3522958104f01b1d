package main

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// headingAnnotation is the flag annotation that holds the heading under which help lists the flag.
const headingAnnotation = "heading"

// The headings of flags in help.
const (
	ownFlagsHeading      = "Flags"
	jobFactsHeading      = "Job facts, which override the manifest and the CI environment"
	downloadFlagsHeading = "Downloads"
	globalFlagsHeading   = "Global flags"
)

// addFlagGroup adds flags to cmd, and lists them under heading in its help.
func addFlagGroup(cmd *cobra.Command, heading string, flags *pflag.FlagSet) {
	flags.VisitAll(func(flag *pflag.Flag) { flag.Annotations = map[string][]string{headingAnnotation: {heading}} })
	cmd.Flags().AddFlagSet(flags)
}

// writeUsage replaces cobra's usage text, in which a verb's own flags are lost
// among those that every verb with a SOURCE has.
func writeUsage(cmd *cobra.Command) error {
	sections := map[string][]string{}
	if cmd.Runnable() {
		sections["Usage"] = []string{cmd.UseLine()}
	}
	if cmd.HasAvailableSubCommands() {
		sections["Usage"] = append(sections["Usage"], cmd.CommandPath()+" COMMAND [--help]")
	}
	for line := range strings.Lines(cmd.Example) {
		sections["Examples"] = append(sections["Examples"], strings.TrimSpace(line))
	}
	for _, child := range cmd.Commands() {
		if child.IsAvailableCommand() {
			sections["Commands"] = append(sections["Commands"], child.Name()+"\t"+child.Short)
		}
	}
	addFlags := func(flags *pflag.FlagSet, defaultHeading string) {
		flags.VisitAll(func(flag *pflag.Flag) {
			heading := append(flag.Annotations[headingAnnotation], defaultHeading)[0]
			sections[heading] = append(sections[heading], formatFlag(flag))
		})
	}
	addFlags(cmd.LocalFlags(), ownFlagsHeading)
	addFlags(cmd.InheritedFlags(), globalFlagsHeading)

	var blocks []string
	for _, heading := range []string{"Usage", "Examples", "Commands", ownFlagsHeading, jobFactsHeading, downloadFlagsHeading, globalFlagsHeading} {
		if lines := sections[heading]; len(lines) > 0 {
			blocks = append(blocks, heading+":\n  "+strings.Join(lines, "\n  ")+"\n")
		}
	}
	table := tabwriter.NewWriter(cmd.OutOrStderr(), 0, 0, 3, ' ', 0)
	if _, err := io.WriteString(table, strings.Join(blocks, "\n")); err != nil {
		return err
	}
	return table.Flush()
}

// formatFlag returns a flag's name and description, separated by a tab.
func formatFlag(flag *pflag.Flag) string {
	name := "    --" + flag.Name
	if flag.Shorthand != "" {
		name = "-" + flag.Shorthand + ", --" + flag.Name
	}
	placeholder, description := pflag.UnquoteUsage(flag)
	if flag.NoOptDefVal == "" {
		name += " " + placeholder
	}
	if !slices.Contains([]string{"", "0", "false", "[]"}, flag.DefValue) {
		description += " (default " + flag.DefValue + ")"
	}
	return name + "\t" + description
}

// addUsageToArgumentErrors makes every verb below parent answer a wrong number of arguments with its usage line.
func addUsageToArgumentErrors(parent *cobra.Command) {
	for _, cmd := range parent.Commands() {
		addUsageToArgumentErrors(cmd)
		if validate := cmd.Args; validate != nil && !cmd.HasSubCommands() {
			cmd.Args = func(cmd *cobra.Command, args []string) error {
				if validate(cmd, args) != nil {
					return fmt.Errorf("wrong number of arguments (%d); usage: %s", len(args), cmd.UseLine())
				}
				return nil
			}
		}
	}
}
