version: "2"
run:
  build-tags: [integration]
linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gocritic
    - misspell
    - modernize
    - nilerr
    - revive
    - rowserrcheck
    - sqlclosecheck
    - unconvert
    - unparam
    - usestdlibvars
  settings:
    # Imports point down the list of packages in docs/architecture.md. Tests may import upwards.
    depguard:
      rules:
        below-front-ends:
          files: ["$all", "!$test", "!**/cmd/flakesift/*.go"]
          deny:
            - { pkg: github.com/spf13, desc: only cmd/flakesift parses flags }
            - { pkg: github.com/flakesift/flakesift/internal/action, desc: only cmd/flakesift imports a front end }
            - { pkg: github.com/flakesift/flakesift/internal/mcp, desc: only cmd/flakesift imports a front end }
        below-pipeline:
          files: ["$all", "!$test", "!**/cmd/flakesift/*.go", "!**/internal/{action,mcp,workflows,pipeline,testutil}/**"]
          deny:
            - { pkg: github.com/flakesift/flakesift/internal/pipeline, desc: only front ends import the pipeline }
        below-report:
          files: ["$all", "!$test", "!**/cmd/flakesift/*.go", "!**/internal/{action,mcp,workflows,pipeline,testutil}/**", "!**/report/**"]
          deny:
            - { pkg: github.com/flakesift/flakesift/report, desc: only the pipeline and the front ends render }
        below-analyze:
          files: ["$all", "!$test", "!**/cmd/flakesift/*.go", "!**/internal/{action,mcp,workflows,pipeline,testutil}/**", "!**/{report,analyze}/**"]
          deny:
            - { pkg: github.com/flakesift/flakesift/analyze, desc: "readers, rules and storage do not depend on verdicts" }
        below-scan:
          files: ["**/rules/**", "**/internal/{fetch,collect,store}/**", "!$test"]
          deny:
            - { pkg: github.com/flakesift/flakesift/internal/scan, desc: "the scan uses rules and sources, not the reverse" }
        parsers:
          files: ["**/internal/{results,evidence,failuretext,cilog}/**", "!$test"]
          deny:
            - { pkg: github.com/flakesift/flakesift/internal/scan, desc: a parser does not depend on its callers }
            - { pkg: github.com/flakesift/flakesift/rules, desc: a parser does not depend on rules }
            - { pkg: github.com/flakesift/flakesift/internal/fetch, desc: a parser does not fetch }
            - { pkg: github.com/flakesift/flakesift/internal/collect, desc: a parser does not collect }
            - { pkg: github.com/flakesift/flakesift/internal/store, desc: a parser does not store }
        leaves:
          files: ["**/internal/{archive,atomicfile,ci,config,httpclient,ownreport,pattern,redact,truncate}/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/flakesift/flakesift/internal/ci$
            - github.com/flakesift/flakesift/internal/pattern
            - github.com/flakesift/flakesift/internal/redact
            - github.com/flakesift/flakesift/internal/truncate
          deny:
            - { pkg: github.com/flakesift/flakesift, desc: a leaf package imports only other leaves }
        renderers:
          files: ["**/report/**", "!**/report/github/**", "!$test"]
          deny:
            - { pkg: net/http, desc: a renderer only writes to its io.Writer }
            - { pkg: github.com/flakesift/flakesift/internal/fetch, desc: a renderer only writes to its io.Writer }
            - { pkg: github.com/flakesift/flakesift/internal/store, desc: a renderer only writes to its io.Writer }
            - { pkg: github.com/flakesift/flakesift/report/github, desc: "publishing uses the renderers, not the reverse" }
        pure-analyze:
          files: ["**/analyze/**", "!$test"]
          deny:
            - { pkg: os, desc: analyze does no I/O }
            - { pkg: net/http, desc: analyze does no I/O }
            - { pkg: database/sql, desc: analyze does no I/O }
            - { pkg: github.com/sirupsen/logrus, desc: analyze does no I/O }
            - { pkg: github.com/flakesift/flakesift/internal/collect, desc: analyze does no I/O }
            - { pkg: github.com/flakesift/flakesift/internal/fetch, desc: analyze does no I/O }
            - { pkg: github.com/flakesift/flakesift/internal/ghclient, desc: analyze does no I/O }
            - { pkg: github.com/flakesift/flakesift/internal/httpclient, desc: analyze does no I/O }
            - { pkg: github.com/flakesift/flakesift/internal/store, desc: analyze does no I/O }
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/flakesift/flakesift]
