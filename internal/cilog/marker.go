package cilog

import (
	"strings"
	"unsafe"
)

// Role is the function of a line in a CI system's framing.
type Role uint8

// The roles.
const (
	// Output is a line that a program printed.
	Output Role = iota
	// Framing is a CI system's line that says nothing about the result.
	Framing
	// StepExit reports that a step's process exited with a failure.
	StepExit
	// StepAbort reports that the CI system stopped a step, or failed itself. It is a cause.
	StepAbort
	// JobExit reports that the job failed, without saying where.
	JobExit

	stepStart
	stepSuccess
	// epilogueStart begins the output that the CI system runs after a step, whatever its result.
	epilogueStart
	epilogueEnd
)

// marker recognises the lines that start with prefix, of two bytes or more, and contain infix after it.
type marker struct {
	prefix, infix string
	role          Role
}

// system is the framing of one CI system. The first marker that matches a line applies.
type system struct {
	name string
	// delimitsSteps is set if the system's trailers cannot be mistaken for a
	// program's output, so that its failed steps are believed in any file.
	delimitsSteps bool
	markers       []marker
}

const (
	errorAnnotation = "##[error]"
	actionsGroup    = "##[group]"
	actionsStep     = actionsGroup + "Run "
	actionsEndGroup = "##[endgroup]"
	prowEntrypoint  = `{"component":"entrypoint"`
)

var systems = []system{
	{"GitHub Actions", true, []marker{
		{errorAnnotation + "Process completed with exit code", "", StepExit},
		{errorAnnotation + "Executing the custom container implementation failed", "", StepExit},
		{errorAnnotation + "The action ", "timed out", StepAbort},
		{errorAnnotation + "The step ", "timed out", StepAbort},
		{errorAnnotation + "The background step ", "timed out", StepAbort},
		{errorAnnotation + "The operation was canceled", "", StepAbort},
		{errorAnnotation + "A task was canceled", "", StepAbort},
		{errorAnnotation + "The runner has received a shutdown signal", "", StepAbort},
		{errorAnnotation + "The job running on", "", StepAbort},
		{errorAnnotation + "The job has exceeded", "", StepAbort},
		{errorAnnotation + "The job was canceled", "", StepAbort},
		{errorAnnotation + "The hosted runner", "", StepAbort},
		{errorAnnotation + "The self-hosted runner", "", StepAbort},
		{"Post job cleanup.", "", stepSuccess},
		{"Cleaning up orphan processes", "", stepSuccess},
		{actionsEndGroup, "", Framing},
		{"##[debug]", "", Framing},
		{"##[start-action ", "", Framing},
		{"##[end-action ", "", Framing},
	}},
	{"GitHub Actions, copied from the page", false, []marker{
		{"Error: Process completed with exit code", "", StepExit},
		{"Process completed with exit code", "", StepExit},
		{"Error: The operation was canceled", "", StepAbort},
	}},
	{"Azure Pipelines", true, []marker{
		{"##[section]Starting: ", "", stepStart},
		{"##[section]Finishing: ", "", stepSuccess},
		{errorAnnotation + "Bash exited with code", "", StepExit},
		{errorAnnotation + "PowerShell exited with code", "", StepExit},
		{errorAnnotation + "Cmd.exe exited with code", "", StepExit},
		{errorAnnotation + "Script failed with exit code", "", StepExit},
		{errorAnnotation + "The task has timed out", "", StepAbort},
		{errorAnnotation + "The Operation will be canceled", "", StepAbort},
		{errorAnnotation + "We stopped hearing from agent", "", StepAbort},
		{"========================== Starting Command Output", "", Framing},
		{"##vso[", "", Framing},
	}},
	{"GitLab", true, []marker{
		{"ERROR: Job failed: exit ", "", StepExit},
		{"ERROR: Job failed: command terminated with exit code", "", StepExit},
		{"ERROR: Job failed: Process exited with", "", StepExit},
		{"ERROR: Build failed: exit ", "", StepExit},
		{"ERROR: Job failed", "", StepAbort},
		{"Running after_script", "", epilogueStart},
		{"Running after script...", "", epilogueStart},
		{"Uploading artifacts for failed job", "", epilogueStart},
		{"Saving cache for failed job", "", epilogueStart},
		{"Cleaning up project directory", "", epilogueStart},
		{"Cleaning up file based variables", "", epilogueStart},
		{"Job succeeded", "", stepSuccess},
	}},
	{"Travis CI", true, []marker{
		{`The command "`, `" exited with 0.`, stepSuccess},
		{`The command "`, `" exited with `, StepExit},
		{`The command "`, `" failed and exited with `, StepExit},
		// The quoted command may span lines.
		{`" exited with 0.`, "", stepSuccess},
		{`" exited with `, "", StepExit},
		{`" failed and exited with `, "", StepExit},
		{"No output has been received in the last", "", StepAbort},
		{"The job exceeded the maximum", "", StepAbort},
		{"The log length has exceeded the limit", "", StepAbort},
		{"Done. Your build exited with 0", "", stepSuccess},
		{"Done. Your build exited with", "", JobExit},
		{"Your build has been stopped", "", Framing},
		{"The build has been terminated", "", Framing},
		{"The job has been terminated", "", Framing},
		{"Check the details on how to adjust your build configuration", "", Framing},
	}},
	{"Jenkins", false, []marker{
		{"[Pipeline] { (Declarative: Post Actions)", "", epilogueStart},
		{"[Pipeline] { (", "", epilogueEnd},
		{"[Pipeline] End of Pipeline", "", epilogueEnd},
		{"[Pipeline] ", "", Framing},
		{"Post stage", "", epilogueStart},
		{`Stage "`, "skipped due to ", Framing},
		{"Failed in branch ", "", Framing},
		{"ERROR: script returned exit code", "", StepExit},
		{"script returned exit code", "", StepExit},
		{"Build step '", "marked build as failure", StepExit},
		{"Build timed out (after", "", StepAbort},
		{"Timeout has been exceeded", "", StepAbort},
		{"Finished: FAILURE", "", JobExit},
		{"Finished: ABORTED", "", JobExit},
		{"Finished: UNSTABLE", "", JobExit},
		{"GitHub has been notified of this commit", "", Framing},
	}},
	{"CircleCI", false, []marker{
		{"CircleCI received exit code 0", "", stepSuccess},
		{"Exited with code 0", "", stepSuccess},
		{"Exited with code ", "", StepExit},
		{"CircleCI received exit code", "", StepExit},
		{"Too long with no output", "", StepAbort},
	}},
	{"Buildkite", false, []marker{
		{"🚨 Error: The command exited with status", "", StepExit},
		{"🚨 Error: The command was interrupted", "", StepAbort},
		{"user command error: ", "", Framing},
		{"~~~ Running ", "", Framing},
		{"^^^ +++", "", Framing},
	}},
	{"TeamCity", false, []marker{
		{"Process exited with code 0", "", stepSuccess},
		{"Process exited with code ", "", StepExit},
		{"Step ", ") failed", JobExit},
		{"##teamcity[", "", Framing},
	}},
	{"Prow and ci-operator", false, []marker{
		{prowEntrypoint, "wrapped process failed", StepExit},
		{prowEntrypoint, "Process did not finish before", StepAbort},
		{prowEntrypoint, `"error":"process timed out"`, StepAbort},
		{prowEntrypoint, "Entrypoint received interrupt", StepAbort},
		{prowEntrypoint, "", Framing},
		{"error: failed to execute wrapped command", "", StepExit},
		{"INFO[", "Logs for container ", stepSuccess},
		{"INFO[", "Reporting job state 'failed'", JobExit},
		{"Link to step on registry info site", "", Framing},
		{"Link to job on registry info site", "", Framing},
		{"Cleaning up after docker", "", epilogueStart},
	}},
	{"Tekton", false, []marker{
		{"container step-", " has failed", StepExit},
		{"task ", `has failed: "step-`, Framing},
		{"20", " Skipping step because a previous step failed", Framing},
	}},
}

// StepMarkers returns literals of which every log with delimited steps holds at least one.
func StepMarkers() []string {
	return []string{actionsGroup, errorAnnotation, "##[section]", "section_start:", "section_end:", "ERROR: Job failed", "travis_time:", "travis_fold:", `The command "`}
}

type indexedMarker struct {
	marker
	delimitsSteps bool
}

// markerIndex groups the markers by a hash of their first two bytes. It is small enough to stay in the processor's cache.
type markerIndex struct {
	groupByHash [1024]uint8
	// groups starts with the empty group.
	groups [][]indexedMarker
}

func (index *markerIndex) getGroup(first, second byte) *uint8 {
	return &index.groupByHash[(uint(first)*37+uint(second))%uint(len(index.groupByHash))]
}

var markers = func() markerIndex {
	index := markerIndex{groups: make([][]indexedMarker, 1)}
	for _, s := range systems {
		for _, m := range s.markers {
			group := index.getGroup(m.prefix[0], m.prefix[1])
			if *group == 0 {
				*group, index.groups = uint8(len(index.groups)), append(index.groups, nil)
			}
			index.groups[*group] = append(index.groups[*group], indexedMarker{m, s.delimitsSteps})
		}
	}
	return index
}()

// findMarker returns the marker that matches an unframed line, or nil.
func findMarker(line []byte) *indexedMarker {
	// ci-operator indents the first line of a quoted log.
	if hasPrefix(line, "  "+prowEntrypoint) {
		line = line[len("  "):]
	}
	if len(line) < 2 {
		return nil
	}
	candidates := markers.groups[*markers.getGroup(line[0], line[1])]
	for index := range candidates {
		// The last byte of the prefix rejects most lines without a call.
		if m := &candidates[index]; len(line) >= len(m.prefix) && line[len(m.prefix)-1] == m.prefix[len(m.prefix)-1] && hasPrefix(line, m.prefix) &&
			strings.Contains(viewText(line[len(m.prefix):]), m.infix) {
			return m
		}
	}
	return nil
}

// GetRole returns the role of an unframed line.
func GetRole(line string) Role {
	m := findMarker(unsafe.Slice(unsafe.StringData(line), len(line)))
	switch {
	case m == nil:
		return Output
	case m.role >= stepStart:
		return Framing
	}
	return m.role
}

// getSectionRole returns the role of a section that the GitLab runner starts. A script's own sections are Framing.
func getSectionRole(name string) Role {
	switch name {
	case "after_script", "archive_cache_on_failure", "upload_artifacts_on_failure", "cleanup_file_variables":
		return epilogueStart
	case "resolve_secrets", "prepare_executor", "prepare_script", "get_sources", "restore_cache", "download_artifacts",
		"build_script", "step_script", "step_release", "archive_cache", "upload_artifacts_on_success":
		return stepStart
	}
	return Framing
}

// CutAnnotation removes the "##[error]" with which Actions and Azure mark a line.
func CutAnnotation(line string) (rest string, found bool) {
	return strings.CutPrefix(line, errorAnnotation)
}
