name: E2E
on: [pull_request, merge_group]
permissions:
  actions: read
  contents: read
  issues: read
  pull-requests: read
jobs:
  e2e:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - id: tests
        run: make e2e
        continue-on-error: true
      - if: steps.tests.outcome == 'failure'
        uses: flakesift/flakesift@main
        with:
          source: artifacts
          conclusion: ${{ steps.tests.outcome }}
          fail-on: regression, unknown, broken
          comment: false
