# Linters, formatters, audits and checks of generated files.
rules:
  - id: go-lint
    summary: A Go linter reports a problem
    verdict: regression
    category: lint
    match: {text: '\.go:\d+(:\d+)?:? .*\((errcheck|govet|staticcheck|unused|gosimple|ineffassign|revive|golint|gosec|gocritic|gocyclo|misspell|unparam|unconvert|stylecheck|gofmt|gofumpt|goimports|gci|lll|goconst|nolintlint|errorlint|depguard|forbidigo|prealloc|whitespace|deadcode|dupl|funlen|godot|bodyclose|noctx|testifylint|ginkgolinter|modernize|U1000)\)|\.go:\d+:\d+: .*\((SA[1-5]0|ST10)\d\d\)|^\d+ issues:\n\* \w+: \d|##\[error\]issues found|^vet: \S+\.go:'}
    # A linter reports a dependency that it could not download as a problem at the import.
    unless: &download {text: 'https?://\S+/@v/|stream error|i/o timeout|handshake timeout|[Cc]onnection (reset|timed out)|ECONNRESET|ETIMEDOUT|EAI_AGAIN|Temporary failure in name|Bad Gateway|Service Unavailable|Too Many Requests|o space left'}
    advice: Run the linter at the version that CI pins.
    examples:
      match:
        - 'cart.go:14:9: Error return value of `f.Close` is not checked (errcheck)'
        - "3 issues:\n* perfsprint: 3"
      no_match:
        - 'level=error msg="Timeout exceeded: try increasing it by passing --timeout option"'
        - "a.go:3:2: could not import lib.example/a (read \"https://proxy.example/a/@v/v1.zip\": stream error) (typecheck)\n1 issues:\n* typecheck: 1"

  - id: python-lint
    summary: A Python linter reports a problem
    verdict: regression
    category: lint
    match: {text: '\.py:\d+:\d+: (E[1-3][0-3]|E[45]0|E7[0-4]|E99|F40|F54|F8[1-4]|W[2-6]0|W29|I00|B0[0-2]|UP0|C0[1-4]|W06|RUF|SIM)\d{1,3}:? |fixable with the `--fix` option|Your code has been rated at'}
    unless: {text: 'rated at 10\.00'}
    advice: Run the linter at the version that CI pins.
    examples:
      match: "shop/cart.py:3:1: F401 'os' imported but unused"
      no_match: 'shop/cart.py:31: AssertionError'

  - id: javascript-lint
    summary: A JavaScript or CSS linter reports a problem
    verdict: regression
    category: lint
    match: {text: '\d+ problems? \([1-9]\d* errors?|ESLint found too many warnings|^ +\d+:\d+ +error  .*  [@\w/-]+$|Some errors were emitted while running checks|ESLint couldn.t find'}
    advice: Run the linter at the version that CI pins.
    examples:
      match: '✖ 3 problems (2 errors, 1 warning)'
      no_match: '✖ 1 problem (0 errors, 1 warning)'

  - id: other-lint
    summary: A linter or style check reports a problem
    verdict: regression
    category: lint
    match: {text: '\d+ Checkstyle violations?|Checkstyle rule violations were found|PMD violations?|failed with \d+ bugs and|[1-9]\d* offenses? detected|[-^] SC[12]\d{3}| MD0[0-4]\d/[a-z]|Lint found errors in the project|chart\(s\) linted, [1-9]|implied by `-D (warnings|clippy)|Too many (files with )?unapproved license|(missing|wrong|incorrect) (license|boilerplate|copyright) header|Boilerplate header is wrong|enforcer\.\S+ failed with message|Some Enforcer rules have failed|FOUND [1-9]\d* ERRORS? .*AFFECTING|PHPCBF CAN FIX|\[ERROR\] Found [1-9]\d* errors?|Done linting! Found [1-9]\d* violations?, [1-9]|Analysis failed with \d+ weighted issues|ktlint.* FAILED|Lint task .* failed|^Lint(ing)? failed|>>> Lint for \S+:|lintrunner -a. to apply|[1-9]\d* warnings? treated as errors?|Rule \d+: \S+ failed with message|[Ff]ound [1-9]\d* (style|lint(ing)?) (violation|error|problem)'}
    unless: {text: '\b0 (Checkstyle|PMD) violations'}
    advice: Run the check locally.
    examples:
      match:
        - '12 files inspected, 2 offenses detected'
        - 'Some Enforcer rules have failed. Look above for specific messages.'
      no_match: '12 files inspected, no offenses detected'

  - id: not-formatted
    summary: Files are not formatted
    verdict: regression
    category: lint
    match: {text: '[Ww]ould reformat:? |files? would be reformatted|Code style issues (were )?found|Imports are incorrectly sorted|files had format violations|is not (properly formatted|`?go(fmt|imports|fumpt)`?.?ed)|^Diff in \S+\.rs|code should be clang-formatted|(needs?|run) .?(gofmt|go fmt|goimports)|terraform fmt. (check )?failed|spotlessApply. to fix|spotless:apply. to fix|Found [1-9]\d* non-complying files|Formatter would have printed|File content differs from formatting output|Formatted code file .*\n.*Formatted [1-9]|The following files are not formatted|--check-formatted|[Ii]ncorrect(ly)? format(ted|ting)\b.*\.\w+|are not (properly |correctly )?formatted|Forgot to run Prettier|[Ff]ormatting (violations|errors|issues) (were )?(found|detected)|(?i:\brun .{0,30}(prettier|format|fmt|black|isort|spotless)\S* (and (add|commit)|to (fix|format|apply)))'}
    advice: Run the formatter and commit.
    examples:
      match: 'would reformat shop/cart.py'
      no_match: '12 files would be left unchanged.'

  - id: pre-commit-failed
    summary: A pre-commit hook failed or changed files
    verdict: regression
    category: lint
    match: {text: 'files were modified by this hook|\.\.\.Failed\n- hook id: '}
    unless: {text: 'timed out|[Tt]imeout|[Cc]onnection re|Too Many Requests'}
    advice: Run `pre-commit run --all-files` and commit.
    examples:
      match: "trim trailing whitespace......Failed\n- hook id: trailing-whitespace"
      no_match: 'trim trailing whitespace......Passed'

  - id: generated-files-stale
    summary: Generated files are out of date
    verdict: regression
    category: lint
    match: {text: '(?i)(generated|codegen|manifests|swagger|openapi|docs|vendor|go\.mod)[^\n]{0,60} (is|are) (out of (date|sync)|not up.to.date|stale)|(is|are) out of date[.,:] (please )?run|(please|you need to|did you forget to) (re-?)?run:? \W?(make (gen|manifests|update|fmt|docs|codegen|tidy)|(\./)?hack/update-|go generate|go mod tidy)|git (working )?tree is dirty|uncommitt?ed changes (found|detected|after)|(run|running) \W?make [\w-]+\W? and commit|found uncommitted changes|(checkout|repository|working (directory|copy|tree)) (is |was |left )?(dirty|not clean)|Changes not staged for commit:|files? (was|were|have been) (modified|changed) (by|after) '}
    advice: Run the generator and commit.
    examples:
      match: 'api/zz_deepcopy.go is out of date. Please run hack/update-codegen.sh'
      no_match: 'generated files are up to date'

  - id: vulnerable-dependency
    summary: An audit found a known vulnerability
    verdict: regression
    category: audit
    match: {text: 'Your code is affected by \d+ vulnerabilit|# npm audit report|Found [1-9]\d* known vulnerabilit|error: \d+ vulnerabilit(y|ies) found|error\[vulnerability\]|vulnerabilities (that have a CVSS score|at or above the severity)|Total: [1-9]\d* \(.*(HIGH|CRITICAL): [1-9]|error NU190[1-4]|Vulnerability #\d+: GO-|^[1-9]\d* vulnerabilit(y|ies) found|Vulnerabilities found!|Dependency review detected vulnerable|error\[(unmaintained|unsound|yanked|rejected|banned)\]|denied warnings? found|(advisories|licenses|bans) FAILED|leaks found: [1-9]'}
    advice: Upgrade the dependency. If the advisory is new, the base branch fails too.
    examples:
      match: 'Your code is affected by 2 vulnerabilities from 1 module.'
      no_match: '3 moderate severity vulnerabilities'

  - id: coverage-too-low
    summary: Test coverage is below its threshold
    verdict: regression
    category: lint
    match: {text: 'Required test coverage of \S+ not reached|Coverage failure: total of|coverage threshold for \w+ \(\S+\) not met|does not meet (global )?threshold|Coverage checks have not been met'}
    unless: {text: '\d+ failed'}
    advice: Add tests for the new code.
    examples:
      match: 'FAIL Required test coverage of 90% not reached. Total coverage: 88.10%'
      no_match: 'Required test coverage of 90% reached. Total coverage: 93.00%'

  - id: docs-build-error
    summary: The documentation does not build
    verdict: regression
    category: lint
    match: {text: 'Warning, treated as error|with warnings treated as errors|Aborted with \d+ warnings? in strict mode|Docusaurus found broken links|error: unresolved link to'}
    unless: {text: 'failed to reach any of the inventories|Couldn.t load inventory'}
    advice: Build the documentation locally.
    examples:
      match: 'Aborted with 2 warnings in strict mode!'
      no_match: 'build succeeded, 2 warnings.'

  - id: spelling-error
    summary: A spelling or prose check reports a problem
    verdict: regression
    category: lint
    match: {text: '^\S+:\d+: \S+ ==> \S|error: `\S+` should be `|CSpell: Files checked: \d+, Issues found: [1-9]|Spelling check failed|Found [1-9]\d* misspelled words|is a misspelling of'}
    advice: Correct the word, or add it to the checker's dictionary.
    examples:
      match: 'docs/cart.md:12: recieve ==> receive'
      no_match: 'CSpell: Files checked: 12, Issues found: 0 in 0 files'

  - id: contribution-policy
    summary: A commit message, the PR's title or labels, or the changelog breaks the project's policy
    verdict: regression
    category: policy
    match: {text: 'commit messages? with errors|\[(type|scope|subject|header|body|footer)-[a-z-]+\]$|No release type found in pull request title|Unknown release type|Unknown scope ".*" found in pull request|(?i:(add|missing|no|needs?|requires?|without) (an? )?(new )?(changelog|change log|changeset|news ?fragment|release notes?)( entry| file)?\b)|(?i:changelog\S* (was not|has not been|must be|needs to be) (updated|changed|modified))|no changesets were found|(missing|incorrect|no) .?Signed-off-by|Label error\. Requires|does not have (any of )?the required labels?|(Merge|Fixup) commits are not allowed|Danger has failed this build|\b([Yy]our|[Tt]his) (PR|pull request|merge request) (is (too|not|missing|\d)|must|needs|does not|has no)|\bPR #?\d+ .*([Rr]ebase|out of sync)|[Pp]lease rebase'}
    unless: *download
    advice: Edit the commit, the PR or the changelog as the message says.
    examples:
      match:
        - '✖   subject may not be empty [subject-empty]'
        - 'Error: please add a changelog entry for this change'
      no_match: 'Generating the changelog for v1.2.0'

  - id: compatibility-check
    summary: A check of the public API, the ABI or the size of the build reports a change
    verdict: regression
    category: lint
    match: {text: 'Detected binary changes|There is at least one incompatibility|binary compatibility check failed|Failed binary compatibility check|semver requires new (major|minor) version|You have changed the (public )?API signature|API check failed for project|Package size limit has exceeded|exceeded maximum budget|> maxSize \S+|Previously present (field|message|RPC) '}
    advice: Undo the change, or update the recorded API or limit if it is intended.
    examples:
      match: 'Summary semver requires new major version: 1 major and 0 minor checks failed'
      no_match: 'Summary no semver update required'
