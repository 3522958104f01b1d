package doctor

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/flakesift/flakesift/internal/ci"
)

// hostsKey is the configuration key that a fetcher's problem names for a link that it may not follow.
const hostsKey = "fetch.hosts"

func (in Input) checkTestResults() Check {
	passedCount, testCount := 0, 0
	for _, job := range in.Jobs {
		testCount += len(job.Tests)
		for i := range job.Tests {
			if job.Tests[i].Outcome == ci.Passed {
				passedCount++
			}
		}
	}
	const fix = "Write a result file, and upload it as an artifact also when the tests fail. For example, with pytest:"
	const command = "pytest --junitxml=artifacts/junit.xml"
	summary := "Found " + english.Plural(testCount, "test", "") + "."
	switch {
	case testCount == 0:
		return fail("Found no test results, so a failure has no test name and no history.", fix, command)
	case passedCount == 0 && in.hasOnlyConsoleResults():
		return fail(summary+" The log names only those that failed, so history cannot count passes.", fix, command)
	}
	return pass(summary)
}

// hasOnlyConsoleResults reports whether every failed test was read from its job's log.
func (in Input) hasOnlyConsoleResults() bool {
	for _, job := range in.Jobs {
		if slices.ContainsFunc(job.Tests, func(t ci.Test) bool { return t.FailureDetail == nil || t.FailureDetail.At.File != job.Facts.Log }) {
			return false
		}
	}
	return true
}

// listLostResults returns the problems that may have cost results: those about fetch.hosts, or all others.
func (in Input) listLostResults(aboutHosts bool) []ci.Problem {
	var problems []ci.Problem
	for _, job := range in.Jobs {
		for _, problem := range job.Problems {
			if problem.Lost && strings.Contains(problem.Message, hostsKey) == aboutHosts {
				problems = append(problems, problem)
			}
		}
	}
	return problems
}

func (in Input) checkCompleteResults() Check {
	problems := in.listLostResults(false)
	if len(problems) == 0 {
		return pass("No results were lost.")
	}
	return fail(fmt.Sprintf("%s may hide results, so the job cannot be called passed or flake. The first is %s: %s",
		english.Plural(len(problems), "problem", ""), problems[0].File, problems[0].Message),
		"Upload complete files in a supported format. Download a skipped artifact with --include, or with fetch.include in the configuration.", "")
}

func (in Input) checkAllowedHosts() Check {
	problems := in.listLostResults(true)
	if len(problems) == 0 {
		return pass("No link leads to a host that " + hostsKey + " omits.")
	}
	return fail(fmt.Sprintf("%s not followed. The first is %s.", english.Plural(len(problems), "link was", "links were"), problems[0].File),
		"The link was "+problems[0].Message+".", "")
}

func (in Input) checkJobFacts() Check {
	var flags []string
	for _, job := range in.Jobs {
		for flag, isSet := range map[string]bool{
			"--run": job.Facts.Run != "", "--commit": job.Facts.Commit != "", "--branch": job.Facts.Branch != "" || job.Facts.PR != 0,
		} {
			if !isSet && !slices.Contains(flags, flag) {
				flags = append(flags, flag)
			}
		}
	}
	if len(flags) == 0 {
		return pass("The run, the commit and the branch or PR are known.")
	}
	slices.Sort(flags)
	return fail("History cannot tell which code the job tested.",
		"Pass "+english.WordSeries(flags, "and")+", or run flakesift inside the CI job, where it reads them from the environment.", "")
}

func (in Input) checkTestTimes() Check {
	failedCount, timedCount := 0, 0
	for _, job := range in.Jobs {
		for i := range job.Tests {
			if detail := job.Tests[i].FailureDetail; detail != nil {
				if failedCount++; detail.Window.IsKnown() {
					timedCount++
				}
			}
		}
	}
	summary := fmt.Sprintf("The start time is known for %d of %s.", timedCount, english.Plural(failedCount, "failed test", ""))
	switch {
	case failedCount == 0:
		return skip("No test failed, and only a failure's time is read.")
	case timedCount < failedCount:
		return fail(summary+" Without it, an incident cannot be matched to a test by time.",
			"Use results that record when each test ran: go test -json, Ginkgo's --json-report, CTRF, or JUnit XML with a timestamp on each "+
				"test case. A timestamp on the suite is enough if its tests run one at a time.", "")
	}
	return pass(summary)
}

func (in Input) checkClusterEvidence() Check {
	if in.HasClusterEvidence {
		return pass("Found Kubernetes events, container states or pod logs.")
	}
	return fail("Found no Kubernetes events, container states or pod logs, so a timeout cannot be traced to its cause.",
		"If the tests use a cluster, record it while they run, and upload the directory:", "flakesift collect --out artifacts -- TEST_COMMAND")
}

func (in Input) checkTokenPermissions() Check {
	if len(in.Permissions) == 0 {
		return skip("No GitHub repository is known: give the URL of a run, or set GITHUB_REPOSITORY.")
	}
	missing := slices.DeleteFunc(slices.Clone(in.Permissions), func(p Permission) bool { return p.Err == nil })
	if len(missing) == 0 {
		return pass("The token has every read permission. A write permission cannot be tested without writing.")
	}
	var names []string
	for _, permission := range missing {
		names = append(names, `"`+permission.Name+`"`)
	}
	return fail(missing[0].Err.Error(), "Set GITHUB_TOKEN to a token that has "+english.WordSeries(names, "and")+". In a workflow, list them under permissions.", "")
}
