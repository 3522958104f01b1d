# Classifies on request: a run's URL from the Actions tab, or a PR on which
# someone with write access comments /flakesift.
name: flakesift on request
on:
  workflow_dispatch:
    inputs:
      url:
        description: The URL of a run, job or PR
        required: true
      mode:
        description: Classify it, or compare its last two attempts
        type: choice
        options: [classify, compare]
        default: classify
  issue_comment:
    types: [created]
permissions:
  actions: read
  checks: read
  contents: read
  pull-requests: write
  statuses: read
jobs:
  classify:
    if: github.event_name == 'workflow_dispatch' || github.event.issue.pull_request && startsWith(github.event.comment.body, '/flakesift')
    runs-on: ubuntu-latest
    steps:
      - uses: flakesift/flakesift@main
        with:
          source: ${{ inputs.url }}
          mode: ${{ inputs.mode }}
