# Adds the new runs to the history that verdicts draw on, and reports on flakes.
name: flakesift nightly
on:
  schedule:
    - cron: "23 3 * * *"
  workflow_dispatch:
permissions:
  actions: read
  checks: read
  contents: read
  issues: write
  pull-requests: read
concurrency: flakesift-nightly
jobs:
  report:
    runs-on: ubuntu-latest
    steps:
      - id: flakesift
        uses: flakesift/flakesift@main
        with:
          mode: nightly
          issue: true
          source: |
            ${{ github.server_url }}/${{ github.repository }}/actions/workflows/e2e.yml
      - if: always() && steps.flakesift.outputs.html != ''
        uses: actions/upload-artifact@cf430e030ddbb5b0abf93d22962f4752f3646cd9 # v7.0.2
        with:
          name: flakesift-report
          path: ${{ steps.flakesift.outputs.html }}
          overwrite: true
