name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  actions: read
  contents: read
  issues: read

jobs:
  ci:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    # The integration tests use Debian's builds of PostgreSQL, Chromium and the registry.
    container: golang:1.27-bookworm
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/setup-node@v7
        with:
          node-version: 26
      - name: Install what the micromamba action needs
        run: apt-get update -qq && apt-get install -y -qq bzip2
      - uses: mamba-org/setup-micromamba@f457c30a868e4760d3a6fcea5f25dc655b8edf39 # v3.2.1
      # Naming bash sets pipefail, without which tee would hide a failure.
      - shell: bash
        run: |
          git config --global --add safe.directory "$PWD"
          .ci/run 2>&1 | tee /tmp/build-log.txt
      # This writes the job's summary. The comment is left to flakesift.yml.
      - if: failure()
        uses: flakesift/flakesift@main
        with:
          source: /tmp/build-log.txt
          comment: false
