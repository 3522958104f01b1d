package cienv

import (
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/flakesift/flakesift/internal/ci"
)

// parseEnvironment reads assignments that are separated by spaces.
func parseEnvironment(assignments string) func(string) string {
	values := map[string]string{}
	for assignment := range strings.FieldsSeq(assignments) {
		name, value, _ := strings.Cut(assignment, "=")
		values[name] = value
	}
	return func(name string) string { return values[name] }
}

func TestReadJob(t *testing.T) {
	const (
		gitlab    = "GITLAB_CI=true CI_PROJECT_PATH=acme/shop CI_JOB_NAME=e2e CI_PIPELINE_ID=88 CI_JOB_ID=7 CI_COMMIT_SHA=abc "
		jenkins   = "JENKINS_URL=https://ci.example/ BUILD_NUMBER=88 GIT_COMMIT=abc GIT_URL=https://bot:secret@git.example/acme/shop.git "
		buildkite = "BUILDKITE=true BUILDKITE_PIPELINE_SLUG=shop BUILDKITE_LABEL=e2e BUILDKITE_BUILD_NUMBER=88 BUILDKITE_REPO=git@git.example:acme/shop.git "
		prow      = "PROW_JOB_ID=5d1e JOB_NAME=e2e BUILD_ID=88 REPO_OWNER=acme REPO_NAME=shop PULL_BASE_REF=main PULL_BASE_SHA=base "
		pull      = ci.TriggerPullRequest
	)
	for name, c := range map[string]struct {
		environment string
		expected    ci.Job
	}{
		"outside CI": {"CI=true JOB_NAME=e2e", ci.Job{}},
		"GitLab branch in after_script": {
			gitlab + "CI_COMMIT_REF_NAME=main CI_DEFAULT_BRANCH=main CI_PIPELINE_SOURCE=schedule CI_JOB_STATUS=failed CI_JOB_STARTED_AT=2026-10-30T18:00:00Z",
			ci.Job{
				System: "gitlab", Repo: "acme/shop", Name: "e2e", Run: "88/7", Attempt: 1, Commit: "abc", Branch: "main", DefaultBranch: "main",
				Event: ci.TriggerSchedule, Conclusion: ci.Failure, Started: time.Date(2026, 10, 30, 18, 0, 0, 0, time.UTC),
			},
		},
		"GitLab merged result of a fork": {
			gitlab + "CI_MERGE_REQUEST_IID=12 CI_COMMIT_REF_NAME=topic CI_MERGE_REQUEST_TARGET_BRANCH_NAME=main CI_MERGE_REQUEST_SOURCE_BRANCH_SHA=head " +
				"CI_MERGE_REQUEST_TARGET_BRANCH_SHA=base CI_MERGE_REQUEST_PROJECT_ID=1 CI_MERGE_REQUEST_SOURCE_PROJECT_ID=2 CI_JOB_STATUS=success",
			ci.Job{System: "gitlab", Repo: "acme/shop", Name: "e2e", Run: "88/7", Attempt: 1, Commit: "head", Base: "base", Branch: "main", PR: 12, Fork: true, Event: pull},
		},
		"Jenkins multibranch pull request": {
			jenkins + "JOB_NAME=team/e2e/PR-12 BRANCH_NAME=PR-12 CHANGE_ID=12 CHANGE_TARGET=main",
			ci.Job{System: "jenkins", Repo: "acme/shop", Name: "team/e2e", Run: "team/e2e/PR-12/88", Attempt: 1, Commit: "abc", Branch: "main", PR: 12, Event: pull},
		},
		"Jenkins freestyle job in a folder": {
			jenkins + "JOB_NAME=team/e2e GIT_BRANCH=origin/main",
			ci.Job{System: "jenkins", Repo: "acme/shop", Name: "team/e2e", Run: "team/e2e/88", Attempt: 1, Commit: "abc", Branch: "main"},
		},
		"Buildkite retry of a fork": {
			buildkite + "BUILDKITE_COMMIT=abc BUILDKITE_RETRY_COUNT=1 BUILDKITE_PULL_REQUEST=12 BUILDKITE_PULL_REQUEST_BASE_BRANCH=main " +
				"BUILDKITE_BRANCH=topic BUILDKITE_PULL_REQUEST_REPO=https://git.example/other/shop.git",
			ci.Job{System: "buildkite", Repo: "acme/shop", Workflow: "shop", Name: "e2e", Run: "shop/88", Attempt: 2, Commit: "abc", Branch: "main", PR: 12, Fork: true, Event: pull},
		},
		"Buildkite manual shard": {
			buildkite + "BUILDKITE_COMMIT=HEAD BUILDKITE_PULL_REQUEST=false BUILDKITE_BRANCH=main BUILDKITE_SOURCE=ui BUILDKITE_PARALLEL_JOB=1 BUILDKITE_PARALLEL_JOB_COUNT=4",
			ci.Job{System: "buildkite", Repo: "acme/shop", Workflow: "shop", Name: "e2e (1)", Run: "shop/88", Attempt: 1, Branch: "main", Event: ci.TriggerManual},
		},
		"CircleCI pull request": {
			"CIRCLECI=true CIRCLE_PROJECT_USERNAME=acme CIRCLE_PROJECT_REPONAME=shop CIRCLE_JOB=e2e CIRCLE_BUILD_NUM=88 CIRCLE_SHA1=abc " +
				"CIRCLE_BRANCH=topic CIRCLE_PULL_REQUEST=https://git.example/acme/shop/pull/12 CIRCLE_NODE_INDEX=0 CIRCLE_NODE_TOTAL=1",
			ci.Job{System: "circleci", Repo: "acme/shop", Name: "e2e", Run: "88", Attempt: 1, Commit: "abc", PR: 12, Event: pull},
		},
		"Azure pull request from GitHub": {
			"TF_BUILD=True BUILD_REPOSITORY_NAME=acme/shop BUILD_DEFINITIONNAME=ci SYSTEM_STAGENAME=test SYSTEM_JOBDISPLAYNAME=e2e BUILD_BUILDID=88 SYSTEM_JOBATTEMPT=2 " +
				"BUILD_SOURCEVERSION=merge SYSTEM_PULLREQUEST_SOURCECOMMITID=head SYSTEM_PULLREQUEST_TARGETBRANCH=refs/heads/main " +
				"SYSTEM_PULLREQUEST_PULLREQUESTID=90210 SYSTEM_PULLREQUEST_PULLREQUESTNUMBER=12 SYSTEM_PULLREQUEST_ISFORK=True AGENT_JOBSTATUS=Succeeded",
			ci.Job{System: "azure", Repo: "acme/shop", Workflow: "ci", Name: "test / e2e", Run: "88", Attempt: 2, Commit: "head", Branch: "main", PR: 12, Fork: true, Event: pull},
		},
		"Prow presubmit on Jenkins": {
			prow + "JENKINS_URL=https://ci.example/ JOB_TYPE=presubmit PULL_NUMBER=12 PULL_PULL_SHA=head",
			ci.Job{System: ci.Prow, Repo: "acme/shop", Name: "e2e", Run: "e2e/88", Attempt: 1, Commit: "head", Base: "base", Branch: "main", PR: 12, Fork: true, Event: pull},
		},
		"Prow batch": {
			prow + "JOB_TYPE=batch PULL_REFS=main:base,12:one,13:two:refs/pull/13/head",
			ci.Job{System: ci.Prow, Repo: "acme/shop", Name: "e2e", Run: "e2e/88", Attempt: 1, Commit: "one+two", Base: "base", Branch: "main", PR: 12, Fork: true, Event: pull},
		},
		"Prow postsubmit": {
			prow + "JOB_TYPE=postsubmit",
			ci.Job{System: ci.Prow, Repo: "acme/shop", Name: "e2e", Run: "e2e/88", Attempt: 1, Commit: "base", Branch: "main", Event: ci.TriggerPush},
		},
	} {
		t.Run(name, func(t *testing.T) {
			job, err := ReadJob(parseEnvironment(c.environment))
			if diff := cmp.Diff(c.expected, job); err != nil || diff != "" {
				t.Errorf("error %v, job (-expected +actual):\n%s", err, diff)
			}
		})
	}
}

func TestReadJobInActions(t *testing.T) {
	job, err := ReadJob(parseEnvironment("GITHUB_RUN_ID=88 GITHUB_EVENT_NAME=push GITHUB_REPOSITORY=acme/shop GITHUB_JOB=e2e GITHUB_SHA=abc GITHUB_REF_NAME=main"))
	if err != nil || job.System != ci.Actions || job.Name != "e2e" || job.Run != "88" || job.Commit != "abc" {
		t.Errorf("got %+v and error %v, expected job e2e of run 88 on commit abc", job, err)
	}
}
