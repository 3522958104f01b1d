# Images, packages and addresses that do not exist, or no longer do.
rules:
  - id: image-missing
    summary: An image or tag does not exist
    verdict: regression
    category: dependency
    any:
      - text: 'manifest unknown|MANIFEST_UNKNOWN|NAME_UNKNOWN|manifest for \S+ not found|(resolve (reference|source metadata|image)|[Ff]ailed to pull (and unpack )?image|failed to solve).*: not found|repository does not exist|name unknown: |[Tt]ag \S+ (not found in repository|was deleted or has expired)|Error: image \S+ not found|code = NotFound desc = failed to pull|ErrImageNeverPull|is not present with pull policy of Never'
    unless: {text: 'toomanyrequests|Too Many Requests|parent snapshot|content (digest|descriptor)'}
    advice: Check the image's name and tag, and that the job which builds it has pushed it.
    examples:
      match:
        - 'ImagePullBackOff: Failed to pull image "r.example/db:99": r.example/db:99: not found'
        - 'Error response from daemon: manifest for db:99 not found: manifest unknown'
      no_match: 'Error response from daemon: No such image: db:9'

  - id: image-unusable
    summary: An image's name is malformed, or it is not built for this platform
    verdict: regression
    category: dependency
    match: {text: 'invalid reference format|InvalidImageName|no matching manifest for|no match for platform in manifest|no image found in (manifest list|image index) for|manifest version 2, schema 1.* (removed|disabled)'}
    advice: Look for an empty variable in the name, and check the image's platforms.
    examples:
      match: 'docker: invalid reference format.'
      no_match: 'reference is not a tree'

  - id: image-access-denied
    summary: The job may not pull or push an image
    verdict: regression
    category: dependency
    match: {text: 'pull access denied|/manifests/\S+: (denied|unauthorized)$|requested access to the resource is denied|no basic auth credentials|unauthorized: access to the requested resource is not authorized|insufficient_scope: authorization failed|([Ff]ailed to pull (and unpack )?image|resolve source metadata).*: 40[13] (Forbidden|Unauthorized)'}
    unless: {text: 'toomanyrequests|\b50[0234] [A-Z]'}
    advice: Check the image's name, and the job's credentials.
    examples:
      match: 'Error response from daemon: pull access denied for cart'
      no_match: 'open /etc/shadow: permission denied'

  - id: go-module-mismatch
    summary: go.mod, go.sum or vendor does not match the code
    verdict: regression
    category: dependency
    match: {text: 'missing go\.sum entry|updates to go\.(mod|sum) needed|inconsistent vendoring|no required module provides package|cannot find module providing package|errors parsing go\.mod|ambiguous import: |module declares its path as|found \(\S+\), but does not contain package|is not in (GOROOT|std) \(|cannot find package "|SECURITY ERROR|go\.mod file contains one or more replace directives|go\.mod file not found in|is no longer supported outside a module|verifying \S+: checksum mismatch'}
    unless: &network {text: 'Temporary failure|temporary error|[Tt]imed out|i/o timeout|handshake timeout|[Cc]onnection (reset|broken|failed)|ECONNRESET|ETIMEDOUT|EAI_AGAIN|Network is unreachable|Could not connect to|Unable to connect to|Bad Gateway|Service Unavailable|Gateway Time|Internal Server Error|Too Many Requests|too many \d+ error|rate limit|Hash Sum mismatch|unexpected size|stream error|IO ERROR'}
    advice: Run `go mod tidy`, and `go mod vendor` if you vendor.
    examples:
      match:
        - 'cart.go:5:2: missing go.sum entry for module providing package lib.example/log'
        - 'go: go.mod file not found in current directory or any parent directory'
        - 'verifying lib.example/log@v1.0.0: checksum mismatch'
      no_match: 'go: downloading lib.example/log v1.0.0'

  - id: go-module-missing
    summary: A Go module or version does not exist
    verdict: regression
    category: dependency
    match: {text: 'invalid version: unknown revision|: unknown revision \S+$|no matching versions for query|unrecognized import path .*(404|no go-import meta)'}
    unless: [*network, {text: '410 Gone|Could not resolve host|verifying (module|go\.mod): |returned error: 5'}]
    advice: Check the version, and that its commit has been pushed.
    examples:
      match: 'go: lib.example/log@v9.9.9: invalid version: unknown revision v9.9.9'
      no_match:
        - 'go: lib.example/log@v1.0.0: dial tcp: i/o timeout'
        - "verifying module: lib.example/log@v1.2.0: 404 Not Found\nserver response: not found: invalid version: unknown revision v1.2.0"

  - id: toolchain-too-old
    summary: The code or a dependency needs another version of its toolchain
    verdict: regression
    category: dependency
    match: {text: 'requires go >= ?1|note: module requires Go|invalid go version|is lower than the targeted Go version|requires a different Python|requires Python .?>=|The engine "node" is incompatible|ERR_PNPM_UNSUPPORTED_ENGINE|npm (ERR!|error) code EBADENGINE|requires rustc \d|is not supported by the following package|feature `edition\d+` is required|requires [Rr]uby version|only supports Chrome version|client version [\d.]+ is too (old|new)|chart requires kubeVersion|Unsupported Terraform Core version|Minimum supported Gradle version|does not match go tool version|: toolchain not available|Unsupported api \d+|(Source|Target) option \S+ is no longer supported|requires (Java|JVM) \d+|Cannot find matching keyid|uses an old API spec|(Master|Node|Kubernetes) version \S+ is (unsupported|not supported)|K8sVersionNotSupported|unsupported Kubernetes version'}
    advice: Raise the toolchain in CI, or pin the dependency that moved.
    examples:
      match:
        - 'go: lib.example/lint@v2.0.0 requires go >= 1.27 (running go 1.26; GOTOOLCHAIN=local)'
        - 'compile: version "go1.26.1" does not match go tool version "go1.25.0"'
        - '[ERROR] Source option 6 is no longer supported. Use 8 or later.'
      no_match: 'go version go1.26 linux/amd64'

  - id: python-package-missing
    summary: No version of a Python package fits the requirements
    verdict: regression
    category: dependency
    match: {text: 'No matching distribution found|Could not find a version that satisfies|ResolutionImpossible|have conflicting dependencies|No solution found when resolving|version solving failed|PackagesNotFoundError|ResolvePackageNotFound|UnsatisfiableError|Could not solve for environment specs'}
    # pip finds no versions at all when it cannot reach the index, too.
    unless: [*network, {text: 'Retry\(total=|Could not fetch URL|from versions: (none)?\)'}]
    advice: Check the version, and which Pythons it supports.
    examples:
      match: 'ERROR: No matching distribution found for attrs==99.0'
      no_match: "WARNING: Retrying (Retry(total=0)) after connection broken by 'ReadTimeoutError': /simple/attrs/\nERROR: No matching distribution found for attrs"

  - id: python-package-build
    summary: A Python package does not build from source
    verdict: regression
    category: dependency
    match: {text: 'metadata-generation-failed|Failed building wheel for|Failed to build installable wheels|Getting requirements to build wheel did not run successfully|egg_info"? (failed with error|did not run successfully)|error: externally-managed-environment|error: invalid command .\w+|ERROR: Invalid requirement: |Could not open requirements file'}
    unless: [*network, {text: 'Killed|o space left'}]
    advice: Pin a version that has a wheel for this Python.
    examples:
      match:
        - 'error: metadata-generation-failed'
        - "error: invalid command 'bdist_wheel'"
      no_match: "urlopen error: Connection timed out\nERROR: Failed building wheel for tokenizers"

  - id: npm-package-missing
    summary: No version of a JavaScript package fits the requirements
    verdict: regression
    category: dependency
    match: {text: 'npm (ERR!|error) (code (ETARGET|E404|ERESOLVE)|notarget|404 )|No matching version found for|Couldn.t find any versions for|ERR_PNPM_(NO_MATCHING_VERSION|FETCH_404|PEER_DEP_ISSUES)|YN0082'}
    unless: *network
    advice: Check the version and its peer dependencies.
    examples:
      match: 'npm error code ERESOLVE'
      no_match: 'npm warn ERESOLVE overriding peer dependency'

  - id: lock-file-stale
    summary: A lock file does not match its manifest
    verdict: regression
    category: dependency
    match: {text: 'package-lock\.json.* are in sync|lockfile needs to be updated|lockfile would have been (modified|created)|ERR_PNPM_(OUTDATED_LOCKFILE|LOCKFILE_CONFIG_MISMATCH)|lockfile had changes, but lockfile is frozen|needs to be updated,? but `?--locked|changed significantly since poetry\.lock|lock file \(\S+\) is out of sync|Pipfile\.lock \S+ is out of date|can.t be updated because frozen mode|ERR_PNPM_(LOCKFILE_BREAKING_CHANGE|NO_LOCKFILE|BROKEN_LOCKFILE)|only install (packages )?with an existing package-lock|Dependencies lock file is not found'}
    advice: Install locally and commit the lock file.
    examples:
      match:
        - 'error Your lockfile needs to be updated, but yarn was run with `--frozen-lockfile`.'
        - 'ERR_PNPM_NO_LOCKFILE  Cannot install with "frozen-lockfile" because pnpm-lock.yaml is absent'
      no_match: 'Lockfile is up to date, resolution step is skipped'

  - id: jvm-artifact-missing
    summary: A Maven or Gradle dependency does not exist
    verdict: regression
    category: dependency
    match: {text: 'Could not find artifact \S+:|Failure to find \S+:\S+ in http|was not found in https?://\S+ during a previous attempt|Could not find [\w.-]+:[\w.-]+:\S+\.$|Could not find any (version that )?matches|Plugin \[id: .*\] was not found|Blocked mirror for repositories|Return code is: 501'}
    unless: *network
    advice: Check its coordinates, and that its repository still serves it.
    examples:
      match: '[ERROR] Could not find artifact org.example:core:jar:9.9 in central'
      no_match: '[ERROR] Could not transfer artifact org.example:core:jar:2.1: Read timed out'

  - id: other-package-missing
    summary: No version of a crate, gem, chart, provider or machine image fits the requirements
    verdict: regression
    category: dependency
    match: {text: 'failed to select a version for|no matching package named|Could not find gem .|could not find compatible versions|error NU(110[1-8]|120[12]|160[58]|1004)|requirements could not be resolved to an installable set|chart "[^"]+" (matching \S+|version "[^"]+") not found|no chart version found for|found in Chart\.yaml, but missing in charts|no available releases match the given constraints|Could not find compatible versions|CocoaPods could not find|Unable to find a specification for|version solving failed|Could not resolve dependencies:|cabal: Could not resolve|there is no package called|Unable to resolve dependency|failed to parse (manifest|lock file)|does not have (these|that) features?|cyclic package dependency|InvalidAMIID\.NotFound|PlatformImageNotFound'}
    unless: *network
    advice: Check the version against what its index offers.
    examples:
      match:
        - 'error: failed to select a version for the requirement `serde = "^9"`'
        - 'api error InvalidAMIID.NotFound: The image id does not exist'
      no_match: 'Updating crates.io index'

  - id: system-package-missing
    summary: A system package or version is not in the distribution
    verdict: regression
    category: dependency
    match: {text: 'Unable to locate package|has no installation candidate|E: Version .\S+ for .\S+ was not found|you have held broken packages|Unable to find a match: |unable to select packages|unsatisfiable constraints|nothing provides \S+ .*needed by|No available formula'}
    unless: [*network, {text: 'Failed to fetch'}]
    advice: Check the package's name in this release of the distribution.
    examples:
      match: "E: Package 'python2' has no installation candidate"
      no_match: "W: Failed to fetch http://deb.example/InRelease  Temporary failure resolving 'deb.example'\nE: Unable to locate package jq"

  - id: distribution-retired
    summary: A package repository has been retired, or a signing key has changed or expired
    verdict: regression
    category: dependency
    match: {text: '(does not have|no longer has) a Release file|NO_PUBKEY [0-9A-F]|EXPKEYSIG|Release file for \S+ is expired|No URLs in mirrorlist|Could not resolve host: mirrorlist\.|Status code: 404 for \S+repomd\.xml|GPG check FAILED|changed its .(Suite|Origin|Label|Codename). value|KEYEXPIRED \d'}
    unless: *network
    advice: Move to a supported base image, or update the repository's address and key.
    examples:
      match:
        - "E: The repository 'http://deb.example old Release' no longer has a Release file."
        - "The following signatures were invalid: KEYEXPIRED 1700000000"
      no_match: "Err:1 http://deb.example stable Release\n  503  Service Unavailable\nE: The repository 'http://deb.example stable Release' does not have a Release file."

  - id: download-gone
    summary: A download's address no longer serves it
    verdict: regression
    category: dependency
    any:
      - text: '(?i)((failed|unable) to (download|fetch)|could not (download|GET|HEAD|transfer)|error downloading|not a valid chart repository|unable to read URL).*\b(40[134]\W{1,3}(reason phrase: |from server: )?(not found|forbidden|unauthorized)|(response|status)( code)?:? 40[134]\b)'
      - text: 'Unexpected HTTP response: 404|HTTP error 404 while getting|CondaHTTPError: HTTP 40[34]|ERROR (404: Not Found|403: Forbidden|410: Gone)|gzip: stdin: not in gzip format|RepositoryNotFoundError|RevisionNotFoundError|GatedRepoError'
      - text: ['curl: \((22|56)\) The requested URL returned error: (404|410)', '^\W*(Downloading|Fetching) |/download/|[Ff]ailed to download|https://\S+(\.tar\.|\.tgz|\.zip|\.jar|\.deb\b|\.sh\b|\.gpg\b|linux.amd64|x86_64)|gzip: stdin|\btar: |\*\*\* \[.*\] Error 22']
      - text: [' in (_?download\w*|urlretrieve)$', 'HTTP Error (403|404|410)|404 Client Error']
    # A package index that is a little stale, or a proxy that is behind, soon catches up.
    unless: [*network, {text: 'Failed to fetch \S+\.deb\b|/@v/|returned error: (5|429)'}]
    advice: Find where it has moved, and pin that.
    examples:
      match:
        - 'Error: failed to fetch https://charts.example/db-3.2.0.tgz : 404 Not Found'
        - "+ curl -fO https://dl.example/db_6.3_amd64.deb\ncurl: (22) The requested URL returned error: 404"
      no_match: 'E: Failed to fetch http://deb.example/pool/j/jq.deb  404  Not Found'

  - id: git-ref-missing
    summary: A repository, branch, action or tool version does not exist
    verdict: regression
    category: dependency
    match: {text: 'Remote branch \S+ not found in upstream|couldn.t find remote ref (refs/(heads|tags)/|[\w.-]+$)|branch or tag with the name \S+ could not be found|invalid toolchain name|fatal: (ambiguous argument|invalid reference|bad revision)|remote: Repository not found|fatal: repository \S+ not found|pathspec .* did not match any file|No url found for submodule path|unauthenticated git protocol on port|Unable to resolve action .*(unable to find version|repository not found)|Can.t find .action\.yml.|with (arch|architecture) \S+ (was )?not found|Unable to find (Go|Node) version'}
    unless: *network
    advice: Check the name, and pin a version that exists.
    examples:
      match: 'fatal: Remote branch release-9 not found in upstream origin'
      no_match: 'fatal: early EOF'

  - id: merge-conflict
    summary: The change conflicts with its base
    verdict: regression
    category: dependency
    match: {text: 'CONFLICT \((content|modify/delete|add/add)\)|Automatic merge failed; fix conflicts|patch does not apply|Hunk #\d+ FAILED|error: could not apply [0-9a-f]+|^<<<<<<< \S|[Mm]erge conflict marker'}
    advice: Rebase the change.
    examples:
      match: 'CONFLICT (content): Merge conflict in go.mod'
      no_match: '409 Conflict'

  - id: certificate-expired
    summary: A certificate has expired
    verdict: regression
    category: certificate
    match: {text: 'certificate has expired|CERT_HAS_EXPIRED|CertificateExpiredException|tls: expired certificate|ERR_CERT_DATE_INVALID'}
    # One that is not valid yet is a matter of clocks.
    unless: {text: 'current time \S+ is before'}
    advice: Renew it, and generate test certificates when the tests run.
    examples:
      match: 'x509: certificate has expired or is not yet valid: current time 2026-03-02T09:00:04Z is after 2026-01-01T00:00:00Z'
      no_match: 'x509: certificate has expired or is not yet valid: current time 2026-03-02T09:00:04Z is before 2026-03-02T09:00:09Z'

  - id: certificate-unfit
    summary: A certificate or TLS setting is not acceptable to the other side
    verdict: regression
    category: certificate
    match: {text: 'certificate relies on legacy Common Name|doesn.t contain any IP SANs|x509: certificate is (valid for .*, not |not valid for any names)|insecure algorithm SHA1|(ee|ca) (key too small|md too weak)|(EE|CA|DH)_(KEY_TOO_SMALL|MD_TOO_WEAK)|tls: protocol version not supported|server gave HTTP response to HTTPS client|Hostname mismatch, certificate|ERR_TLS_CERT_ALTNAME_INVALID|PKIX path building failed|unable to get local issuer certificate|Missing Authority Key Identifier'}
    advice: Issue the certificate again with the names and algorithms that the client needs.
    examples:
      match: 'x509: certificate is valid for cart.example, not shop.example'
      no_match: 'x509: certificate signed by unknown authority'
