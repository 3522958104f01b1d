# Explains the Konflux and Prow jobs of a PR, which report as checks and statuses.
name: flakesift for Konflux and Prow
on:
  check_run:
    types: [completed]
  status:
permissions:
  actions: read
  checks: read
  contents: read
  issues: read
  pull-requests: write
  statuses: read
jobs:
  classify:
    if: >-
      contains(github.event.check_run.name, 'Konflux') ||
      contains(github.event.target_url, '/pr-logs/') && github.event.state != 'pending'
    # Each run looks at the whole commit, so of those that wait only the last is needed.
    concurrency: flakesift-${{ github.event.check_run.head_sha || github.event.sha }}
    runs-on: ubuntu-latest
    steps:
      - uses: flakesift/flakesift@main
