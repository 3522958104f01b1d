# Explains every red run on its PR. It runs from the default branch and checks
# nothing out, so it is safe for PRs from forks.
name: flakesift
on:
  workflow_run:
    workflows: ["E2E"]
    types: [completed]
permissions:
  actions: read
  checks: read
  contents: read
  issues: read
  pull-requests: write
jobs:
  classify:
    runs-on: ubuntu-latest
    steps:
      - uses: flakesift/flakesift@main
