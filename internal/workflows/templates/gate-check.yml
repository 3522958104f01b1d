name: flakesift
on:
  workflow_run:
    workflows: ["E2E"]
    types: [completed]
permissions:
  actions: read
  checks: write
  contents: read
  issues: read
  pull-requests: write
jobs:
  classify:
    runs-on: ubuntu-latest
    steps:
      - uses: flakesift/flakesift@main
        with:
          check-run: true
