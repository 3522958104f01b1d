name: E2E
on: pull_request
permissions:
  actions: read
  contents: read
  issues: read
  pull-requests: write
jobs:
  e2e:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - run: make e2e
      - if: failure()
        uses: flakesift/flakesift@main
        with:
          source: artifacts
