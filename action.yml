name: flakesift
description: Says on the PR whether a rerun will fix a red e2e run, and why
branding:
  icon: filter
  color: orange

inputs:
  mode:
    description: >-
      classify; compare, for a run's last two attempts; nightly, which updates the history and reports on it;
      or setup, which only puts flakesift on PATH
    default: classify
  source:
    description: >-
      URLs or paths, one a line. By default, what the event is about; for nightly, the repository
    default: ""
  token:
    description: The token for GitHub's API
    default: ${{ github.token }}
  comment:
    description: Keep one comment per workflow up to date on the PR
    default: "true"
  rerun:
    description: 'Rerun the failed jobs if every failure is a flake. Needs "actions: write"'
    default: "false"
  wait:
    description: Follow that rerun and classify it, as its end may start no workflow
    default: "false"
  check-run:
    description: 'Add a check run with annotations. Needs "checks: write"'
    default: "false"
  labels:
    description: Label the PR with its most severe verdict
    default: "false"
  dry-run:
    description: Print what would be posted or rerun, and do neither
    default: "false"
  fail-on:
    description: >-
      The verdicts that fail this step, separated by commas: regression, unknown, broken or flake.
      With any, lost results fail it too
    default: ""
  conclusion:
    description: >-
      For a local source, the outcome of the test step, if continue-on-error hides it from the job's status
    default: ""
  rules:
    description: The directory of rules on the default branch
    default: .flakesift/rules
  config:
    description: The configuration file on the default branch
    default: .flakesift/config.yaml
  history:
    description: >-
      A postgres:// URL, a file, or none. By default, what the nightly workflow saved
    default: ""
  backfill:
    description: For nightly, the age of the oldest runs to ingest
    default: 30d
  max-requests:
    description: For nightly, the most API requests to spend on ingesting. The next night resumes
    default: "600"
  keep:
    description: For nightly, the age past which history is pruned
    default: 90d
  since:
    description: For nightly, the period of the report
    default: 14d
  group-by:
    description: For nightly, "owner" groups the report by the default branch's CODEOWNERS
    default: ""
  issue:
    description: 'For nightly, keep the report in one tracking issue. Needs "issues: write"'
    default: "false"
  cause-issues:
    description: With issue, how many of the worst causes get an issue each
    default: "0"
  binary:
    description: The path of a flakesift binary to use. By default the release of this action's commit, or else a cached build of its source
    default: ""
  release-url:
    description: Where the release's archives and checksums.txt are, for a mirror
    default: ""

outputs:
  verdict:
    description: passed, flake, broken, unknown or regression. Empty if nothing was classified
    value: ${{ steps.run.outputs.verdict || steps.passed.outputs.verdict }}
  summary:
    description: The answer in one line
    value: ${{ steps.run.outputs.summary || steps.passed.outputs.summary }}
  failures:
    description: The number of failures
    value: ${{ steps.run.outputs.failures || steps.passed.outputs.count }}
  regressions:
    description: How many of them are regressions
    value: ${{ steps.run.outputs.regressions || steps.passed.outputs.count }}
  unknown:
    description: How many are unknown
    value: ${{ steps.run.outputs.unknown || steps.passed.outputs.count }}
  broken:
    description: How many also fail without the change
    value: ${{ steps.run.outputs.broken || steps.passed.outputs.count }}
  flakes:
    description: How many are flakes
    value: ${{ steps.run.outputs.flakes || steps.passed.outputs.count }}
  rerun:
    description: true if a rerun was requested
    value: ${{ steps.run.outputs.rerun || steps.passed.outputs.rerun }}
  comment-url:
    description: The URL of the PR comment
    value: ${{ steps.run.outputs.comment-url }}
  json:
    description: The path of the JSON report
    value: ${{ steps.run.outputs.json }}
  junit:
    description: The path of the JUnit report
    value: ${{ steps.run.outputs.junit }}
  markdown:
    description: The path of the Markdown report
    value: ${{ steps.run.outputs.markdown }}
  html:
    description: The path of the HTML report
    value: ${{ steps.run.outputs.html }}

runs:
  using: composite
  steps:
    # A check run must be created for a passed run too, since it may be required.
    - name: Look for a comment to update
      id: passed
      if: >-
        github.event.workflow_run.conclusion == 'success' && inputs.source == '' &&
        (inputs.mode == 'classify' || inputs.mode == '') && inputs.check-run != 'true'
      shell: bash
      env:
        GITHUB_TOKEN: ${{ inputs.token }}
        RUN_EVENT: ${{ github.event.workflow_run.event }}
        RUN_OWNER: ${{ github.event.workflow_run.head_repository.owner.login }}
        RUN_BRANCH: ${{ github.event.workflow_run.head_branch }}
      run: bash "$GITHUB_ACTION_PATH/internal/action/skip.sh"

    - name: Find flakesift
      id: find
      if: steps.passed.outputs.skip != 'true'
      shell: bash
      env:
        BINARY: ${{ inputs.binary }}
        RELEASE_URL: ${{ inputs.release-url }}
        ACTION_SERVER: https://github.com
        ACTION_REPOSITORY: ${{ github.action_repository }}
        ACTION_REF: ${{ github.action_ref }}
      run: bash "$GITHUB_ACTION_PATH/internal/action/install.sh"

    - name: Restore the build
      id: cache
      if: steps.find.outputs.cache-key != ''
      uses: actions/cache/restore@55cc8345863c7cc4c66a329aec7e433d2d1c52a9 # v6.1.0
      with:
        path: ${{ steps.find.outputs.binary }}
        key: ${{ steps.find.outputs.cache-key }}

    - name: Set up Go
      if: steps.find.outputs.needs-go == 'true' && steps.cache.outputs.cache-hit != 'true'
      uses: actions/setup-go@d8cbb8045d7f43706b9177cceb36c1f91a6644d5 # v7.1.0
      with:
        go-version: stable
        cache: false

    # These variables override the job's, and those that "go env -w" wrote.
    - name: Build flakesift
      id: build
      if: steps.find.outputs.cache-key != '' && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      env:
        BINARY: ${{ steps.find.outputs.binary }}
        CGO_ENABLED: "0"
        GO111MODULE: "on"
        GOFLAGS: -mod=readonly
        GOTOOLCHAIN: auto
        GOWORK: "off"
      run: |
        unset GOROOT GOOS GOARCH GOEXPERIMENT
        cd "$GITHUB_ACTION_PATH"
        GOOS=$(go env GOHOSTOS) GOARCH=$(go env GOHOSTARCH) go build -trimpath -buildvcs=false -ldflags=-w -o "$BINARY" ./cmd/flakesift

    - name: Save the build
      if: steps.build.outcome == 'success'
      uses: actions/cache/save@55cc8345863c7cc4c66a329aec7e433d2d1c52a9 # v6.1.0
      with:
        path: ${{ steps.find.outputs.binary }}
        key: ${{ steps.find.outputs.cache-key }}

    - name: Add flakesift to PATH
      if: inputs.mode == 'setup'
      shell: bash
      env:
        BINARY: ${{ steps.find.outputs.binary }}
      run: dirname "$BINARY" >>"$GITHUB_PATH"

    - name: Restore the history
      if: steps.passed.outputs.skip != 'true' && inputs.history == '' && inputs.mode != 'compare' && inputs.mode != 'setup'
      uses: actions/cache/restore@55cc8345863c7cc4c66a329aec7e433d2d1c52a9 # v6.1.0
      with:
        path: ${{ runner.temp }}/flakesift/history.db
        key: flakesift-history-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: flakesift-history-

    - name: Run flakesift
      id: run
      if: steps.passed.outputs.skip != 'true' && inputs.mode != 'setup'
      shell: bash
      env:
        BINARY: ${{ steps.find.outputs.binary }}
        GITHUB_TOKEN: ${{ inputs.token }}
        JOB_STATUS: ${{ job.status }}
        INPUT_MODE: ${{ inputs.mode }}
        INPUT_SOURCE: ${{ inputs.source }}
        INPUT_COMMENT: ${{ inputs.comment }}
        INPUT_RERUN: ${{ inputs.rerun }}
        INPUT_WAIT: ${{ inputs.wait }}
        INPUT_CHECK_RUN: ${{ inputs.check-run }}
        INPUT_LABELS: ${{ inputs.labels }}
        INPUT_DRY_RUN: ${{ inputs.dry-run }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_CONCLUSION: ${{ inputs.conclusion }}
        INPUT_RULES: ${{ inputs.rules }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_HISTORY: ${{ inputs.history }}
        INPUT_BACKFILL: ${{ inputs.backfill }}
        INPUT_MAX_REQUESTS: ${{ inputs.max-requests }}
        INPUT_KEEP: ${{ inputs.keep }}
        INPUT_SINCE: ${{ inputs.since }}
        INPUT_GROUP_BY: ${{ inputs.group-by }}
        INPUT_ISSUE: ${{ inputs.issue }}
        INPUT_CAUSE_ISSUES: ${{ inputs.cause-issues }}
      run: exec "$BINARY" action

    # The ingested runs are saved even if pruning or the report failed.
    - name: Save the history
      if: always() && steps.run.outputs.save == 'true'
      uses: actions/cache/save@55cc8345863c7cc4c66a329aec7e433d2d1c52a9 # v6.1.0
      with:
        path: ${{ runner.temp }}/flakesift/history.db
        key: flakesift-history-${{ github.run_id }}-${{ github.run_attempt }}

    # Enterprise Server does not support this version of the uploader.
    - name: Keep a copy of the history
      if: always() && steps.run.outputs.save == 'true' && github.event_name == 'schedule'
      continue-on-error: true
      uses: actions/upload-artifact@cf430e030ddbb5b0abf93d22962f4752f3646cd9 # v7.0.2
      with:
        name: flakesift-history
        path: ${{ runner.temp }}/flakesift/history.db
        retention-days: 30
        overwrite: true
