package cienv

import (
	"strings"

	"github.com/flakesift/flakesift/internal/ci"
	"github.com/flakesift/flakesift/internal/fetch/actions"
)

// system says where one CI system keeps each fact of a job.
type system struct {
	id ci.System
	// marker is a variable that only this system sets.
	marker string

	repo, workflow, name template
	// run and attempt together identify one execution. Where a system does not
	// number a job's retries, each retry is a run.
	run, attempt template
	// On a pull request, commit is its head and branch is its target.
	commit, base, branch, pr template
	author, url              template
	started, status          template
	defaultBranch            template
	// event is the system's own word for what started the run.
	event template

	// adjust sets the facts that no template can express.
	adjust func(job *ci.Job, getenv func(string) string)
	// read replaces the templates where the facts are in a file.
	read func(getenv func(string) string) (ci.Job, error)
}

// listSystems lists Prow before Jenkins, because Prow can run its jobs on Jenkins.
func listSystems() []system {
	return []system{
		{id: ci.Actions, marker: "GITHUB_RUN_ID", read: actions.GetEventFacts},
		{id: ci.Actions, marker: "GITHUB_EVENT_NAME", read: actions.GetEventFacts},
		{
			id: ci.Prow, marker: "PROW_JOB_ID",
			repo: "$REPO_OWNER/$REPO_NAME", name: "$JOB_NAME", run: "$JOB_NAME/$BUILD_ID",
			commit: "$PULL_PULL_SHA", base: "$PULL_BASE_SHA", branch: "$PULL_BASE_REF", pr: "$PULL_NUMBER",
			event: "$JOB_TYPE", adjust: adjustProw,
		},
		{
			id: "gitlab", marker: "GITLAB_CI",
			repo: "$CI_MERGE_REQUEST_PROJECT_PATH|$CI_PROJECT_PATH", name: "$CI_JOB_NAME", run: "$CI_PIPELINE_ID/$CI_JOB_ID",
			commit: "$CI_MERGE_REQUEST_SOURCE_BRANCH_SHA|$CI_COMMIT_SHA", base: "$CI_MERGE_REQUEST_TARGET_BRANCH_SHA",
			branch: "$CI_MERGE_REQUEST_TARGET_BRANCH_NAME|$CI_EXTERNAL_PULL_REQUEST_TARGET_BRANCH_NAME|$CI_COMMIT_REF_NAME",
			pr:     "$CI_MERGE_REQUEST_IID|$CI_EXTERNAL_PULL_REQUEST_IID",
			author: "$GITLAB_USER_LOGIN", url: "$CI_JOB_URL", started: "$CI_JOB_STARTED_AT", status: "$CI_JOB_STATUS",
			defaultBranch: "$CI_DEFAULT_BRANCH", event: "$CI_PIPELINE_SOURCE", adjust: adjustGitLab,
		},
		{
			id: "buildkite", marker: "BUILDKITE",
			repo: "$BUILDKITE_REPO", workflow: "$BUILDKITE_PIPELINE_SLUG", name: "$BUILDKITE_LABEL|$BUILDKITE_STEP_KEY",
			run: "$BUILDKITE_PIPELINE_SLUG/$BUILDKITE_BUILD_NUMBER", commit: "$BUILDKITE_COMMIT",
			branch: "$BUILDKITE_PULL_REQUEST_BASE_BRANCH|$BUILDKITE_BRANCH", pr: "$BUILDKITE_PULL_REQUEST",
			author: "$BUILDKITE_BUILD_AUTHOR|$BUILDKITE_BUILD_CREATOR", url: "$BUILDKITE_BUILD_URL#$BUILDKITE_JOB_ID|$BUILDKITE_BUILD_URL",
			defaultBranch: "$BUILDKITE_PIPELINE_DEFAULT_BRANCH", event: "$BUILDKITE_SOURCE", adjust: adjustBuildkite,
		},
		{
			id: "circleci", marker: "CIRCLECI",
			repo: "$CIRCLE_PROJECT_USERNAME/$CIRCLE_PROJECT_REPONAME|$CIRCLE_REPOSITORY_URL", name: "$CIRCLE_JOB",
			run: "$CIRCLE_BUILD_NUM", commit: "$CIRCLE_SHA1", branch: "$CIRCLE_BRANCH", pr: "$CIRCLE_PR_NUMBER|$CIRCLE_PULL_REQUEST",
			author: "$CIRCLE_PR_USERNAME|$CIRCLE_USERNAME", url: "$CIRCLE_BUILD_URL",
			adjust: adjustCircleCI,
		},
		{
			id: "azure", marker: "TF_BUILD",
			repo: "$BUILD_REPOSITORY_NAME", workflow: "$BUILD_DEFINITIONNAME", name: "$SYSTEM_JOBDISPLAYNAME|$AGENT_JOBNAME|$SYSTEM_JOBNAME",
			run: "$BUILD_BUILDID", attempt: "$SYSTEM_JOBATTEMPT", commit: "$SYSTEM_PULLREQUEST_SOURCECOMMITID|$BUILD_SOURCEVERSION",
			branch: "$SYSTEM_PULLREQUEST_TARGETBRANCH|$BUILD_SOURCEBRANCH",
			pr:     "$SYSTEM_PULLREQUEST_PULLREQUESTNUMBER|$SYSTEM_PULLREQUEST_PULLREQUESTID",
			author: "$BUILD_REQUESTEDFOR", url: "$SYSTEM_COLLECTIONURI$SYSTEM_TEAMPROJECTID/_build/results?buildId=$BUILD_BUILDID",
			status: "$AGENT_JOBSTATUS", event: "$BUILD_REASON",
			adjust: adjustAzure,
		},
		{
			id: "jenkins", marker: "JENKINS_URL",
			repo: "$GIT_URL|$GIT_URL_1", name: "$JOB_NAME", run: "$JOB_NAME/$BUILD_NUMBER",
			commit: "$ghprbActualCommit|$GIT_COMMIT", branch: "$CHANGE_TARGET|$ghprbTargetBranch|$BRANCH_NAME|$GIT_BRANCH",
			pr: "$CHANGE_ID|$ghprbPullId", author: "$CHANGE_AUTHOR|$ghprbPullAuthorLogin", url: "$BUILD_URL",
			adjust: adjustJenkins,
		},
	}
}

// adjustProw gives the facts that the Prow fetcher reads from the same build.
func adjustProw(job *ci.Job, getenv func(string) string) {
	switch getenv("JOB_TYPE") {
	case "postsubmit":
		job.Commit, job.Base = job.Base, ""
	case "batch":
		// PULL_REFS is "main:sha,12:sha,13:sha". No single pull request has a batch's code.
		var heads []string
		for _, ref := range strings.Split(getenv("PULL_REFS"), ",")[1:] {
			number, rest, _ := strings.Cut(ref, ":")
			head, _, _ := strings.Cut(rest, ":")
			if heads = append(heads, head); job.PR == 0 {
				job.PR = parseCount(number)
			}
		}
		job.Commit = strings.Join(heads, "+")
	case "periodic":
		job.Base = ""
	}
	// Prow does not say which repository holds a pull request's branch.
	job.Fork = job.PR != 0
}

func adjustGitLab(job *ci.Job, getenv func(string) string) {
	job.Fork = getenv("CI_MERGE_REQUEST_SOURCE_PROJECT_ID") != getenv("CI_MERGE_REQUEST_PROJECT_ID") ||
		getenv("CI_EXTERNAL_PULL_REQUEST_SOURCE_REPOSITORY") != getenv("CI_EXTERNAL_PULL_REQUEST_TARGET_REPOSITORY")
}

func adjustBuildkite(job *ci.Job, getenv func(string) string) {
	job.Attempt = parseCount(getenv("BUILDKITE_RETRY_COUNT")) + 1
	head := parseRepository(getenv("BUILDKITE_PULL_REQUEST_REPO"))
	job.Fork = head != "" && !strings.EqualFold(head, job.Repo)
	if job.Commit == "HEAD" {
		job.Commit = "" // a manual or scheduled build whose commit is not resolved
	}
	if parseCount(getenv("BUILDKITE_COMMAND_EXIT_STATUS")) > 0 {
		job.Conclusion = ci.Failure
	}
	appendShardIndex(job, getenv("BUILDKITE_PARALLEL_JOB"), getenv("BUILDKITE_PARALLEL_JOB_COUNT"))
}

func adjustCircleCI(job *ci.Job, getenv func(string) string) {
	job.Fork = getenv("CIRCLE_PR_NUMBER") != ""
	if job.PR != 0 {
		job.Branch = "" // CircleCI has no variable for a pull request's target
	}
	appendShardIndex(job, getenv("CIRCLE_NODE_INDEX"), getenv("CIRCLE_NODE_TOTAL"))
}

func adjustAzure(job *ci.Job, getenv func(string) string) {
	job.Fork = strings.EqualFold(getenv("SYSTEM_PULLREQUEST_ISFORK"), "true")
	// Jobs of different stages may share a name.
	if stage := getenv("SYSTEM_STAGENAME"); stage != "" && stage != "__default" {
		job.Name = stage + " / " + job.Name
	}
}

func adjustJenkins(job *ci.Job, getenv func(string) string) {
	// A multibranch job's name ends in its branch, which would keep it from matching the base branch's.
	if project, _, ok := strings.CutLast(job.Name, "/"); ok && getenv("BRANCH_NAME") != "" {
		job.Name = project
	}
	job.Branch = strings.TrimPrefix(strings.TrimPrefix(job.Branch, "refs/remotes/"), "origin/")
	job.Fork = getenv("CHANGE_FORK") != ""
	if getenv("BRANCH_IS_PRIMARY") == "true" {
		job.DefaultBranch = job.Branch
	}
}

// appendShardIndex keeps one parallel shard's pass from counting as another shard's retry.
func appendShardIndex(job *ci.Job, index, count string) {
	if parseCount(count) > 1 {
		job.Name += " (" + index + ")"
	}
}
