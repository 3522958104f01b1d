package action

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/pipeline"
	"github.com/flakesift/flakesift/report/github"
)

// The values of the input mode. action.yml handles "setup" itself.
const (
	classifyMode = "classify"
	compareMode  = "compare"
	nightlyMode  = "nightly"
)

// inputs are the inputs of action.yml, which also holds their defaults.
type inputs struct {
	mode                          string
	sources                       []string
	publish                       github.Options
	isDryRun                      bool
	failOn                        []ci.Verdict
	conclusion                    ci.Conclusion
	rulesDir, configPath, history string

	backfill, keep, since    pipeline.TimeSpec
	maxRequests, causeIssues int
	groupBy                  string
	issue                    bool
}

// inputReader reads inputs from the environment, and collects the errors.
type inputReader struct {
	getenv func(string) string
	errs   []error
}

func (r *inputReader) readString(name string) string {
	return strings.TrimSpace(r.getenv("INPUT_" + strings.ToUpper(strings.ReplaceAll(name, "-", "_"))))
}

func (r *inputReader) require(isValid bool, name, expected string) {
	if !isValid {
		r.errs = append(r.errs, fmt.Errorf("the input %s is %q, expected %s", name, r.readString(name), expected))
	}
}

func (r *inputReader) readBool(name string) bool {
	value := strings.ToLower(r.readString(name))
	r.require(value == "" || value == "true" || value == "false", name, "true or false")
	return value == "true"
}

func (r *inputReader) readCount(name string) int {
	count, err := strconv.Atoi(cmp.Or(r.readString(name), "0"))
	r.require(err == nil && count >= 0, name, "a non-negative integer")
	return count
}

func (r *inputReader) readAge(name string) (age pipeline.TimeSpec) {
	r.require(age.Set(r.readString(name)) == nil, name, "an age such as 14d, or a date")
	return age
}

func readInputs(getenv func(string) string) (inputs, error) {
	r := &inputReader{getenv: getenv}
	in := inputs{
		mode: cmp.Or(r.readString("mode"), classifyMode), isDryRun: r.readBool("dry-run"),
		rulesDir: r.readString("rules"), configPath: r.readString("config"), history: r.readString("history"),
		publish: github.Options{
			Comment: r.readBool("comment"), CheckRun: r.readBool("check-run"), Labels: r.readBool("labels"),
			Rerun: r.readBool("rerun"), Wait: r.readBool("wait"),
		},
	}
	in.publish.DryRun = in.isDryRun && in.publish != github.Options{}
	in.publish.MarkCommand = commandPrefix + " " + markVerb
	r.require(slices.Contains([]string{classifyMode, compareMode, nightlyMode}, in.mode), "mode", "classify, compare, nightly or setup")
	if in.mode == nightlyMode {
		in.backfill, in.keep, in.since = r.readAge("backfill"), r.readAge("keep"), r.readAge("since")
		in.maxRequests, in.causeIssues, in.issue = r.readCount("max-requests"), r.readCount("cause-issues"), r.readBool("issue")
		in.groupBy = r.readString("group-by")
		r.require(in.groupBy == "" || in.groupBy == "owner", "group-by", "owner, or nothing")
	}
	for line := range strings.Lines(r.readString("source")) {
		if line = strings.TrimSpace(line); line != "" {
			in.sources = append(in.sources, line)
		}
	}
	for word := range strings.FieldsSeq(strings.ReplaceAll(r.readString("fail-on"), ",", " ")) {
		verdict := ci.Verdict(strings.ToLower(word))
		r.require(slices.Contains([]ci.Verdict{ci.Regression, ci.Unknown, ci.Broken, ci.Flake}, verdict), "fail-on", "a list of regression, unknown, broken and flake")
		in.failOn = append(in.failOn, verdict)
	}
	r.require(in.conclusion.UnmarshalText([]byte(r.readString("conclusion"))) == nil, "conclusion", "success, failure, cancelled or skipped")
	if getenv("JOB_STATUS") == string(ci.Failure) {
		in.conclusion = ci.Failure
	}
	return in, errors.Join(r.errs...)
}
