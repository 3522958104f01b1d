# Classifies a run's URL from the Actions tab, and runs the commands in PR
# comments. Comment "/flakesift help" for the list.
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
  issues: read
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
