# Package managers and other downloads in passing trouble. Each rule needs the
# tool's own report of a failed download, and a cause that passes.
rules:
  - id: go-module-download
    summary: A Go module could not be downloaded because of network or proxy trouble
    verdict: flake
    category: download
    match:
      text:
        - 'https?://\S+(/@v/v|/@v/list|/sumdb/|/lookup/|/tile/|/@latest|go-get=1)|verifying (module|go\.mod): |go: \S+@v\S+: (Get|read|stream error|git (fetch|ls-remote))|@v\d[\w.+-]+: (unexpected EOF|stream error|read tcp)|go: download go1\S+'
        - &passing 'TLS handshake timeout|i/o timeout|[Cc]onnection (reset|timed out|timeout|broken|aborted)|Client\.Timeout exceeded|dns error|unexpected EOF|": EOF|[Rr]ead time(d )?out|[Cc]onnect timed out|[Oo]peration timed out|Request timeout|ETIMEDOUT|ECONNRESET|ESOCKETTIMEDOUT|EAI_AGAIN|socket hang up|[Tt]emporary failure|server misbehaving|[Nn]etwork is unreachable|stream error|GOAWAY|error: broken pipe|\b50[0234] Server Error|IncompleteRead|RemoteDisconnected|unexpected eof|Empty reply from server|[Tt]imeout awaiting|cannot assign requested address|no route to host|because of a broken pipe|error reading a body from connection|connection closed before message completed|not closed cleanly|ERR_SOCKET_TIMEOUT|:443: connect: connection refused|ECONNREFUSED [\d.]+:(443|80)\b|Internal Server Error|Bad Gateway|Service (Temporarily )?Unavailable|Gateway Time-?[Oo]ut|Too Many Requests|([Ss]tatus|[Cc]ode|HTTP|[Ee]rror|[Rr]esponse|got)[ :=("'']{1,3}(429|50[0234]|52\d)\b'
    advice: Rerun. Cache the module directory, and retry `go mod download`.
    examples:
      match:
        - 'go: lib.example/yaml@v1.4.0: reading https://proxy.example/lib.example/yaml/@v/v1.4.0.mod: 502 Bad Gateway'
        - 'main.go:9:2: lib.example/log@v0.3.1: Get "https://proxy.example/lib.example/log/@v/v0.3.1.zip": dial tcp 203.0.113.4:443: i/o timeout'
        - 'go: lib.example/a@v1.0.0: Get "https://proxy.example/lib.example/a/@v/v1.0.0.mod": net/http: timeout awaiting response headers'
      no_match:
        - 'go: lib.example/yaml@v9.0.0: reading https://proxy.example/lib.example/yaml/@v/v9.0.0.mod: 404 Not Found'
        - "go: downloading lib.example/yaml v1.4.0\ncart_test.go:9: i/o timeout"

  - id: npm-network
    summary: npm lost its connection to the registry, or the registry failed
    verdict: flake
    category: download
    match: {text: 'npm (ERR!|error) ((code|errno) (ECONNRESET|ETIMEDOUT|EAI_AGAIN|ERR_SOCKET_TIMEOUT|EIDLETIMEOUT|ENETUNREACH|EHOSTUNREACH|Z_BUF_ERROR|E50[0234]|E52\d|E429)|network (aborted|[Ss]ocket|read |timeout|request to .*(ETIMEDOUT|ECONNRESET|socket hang up))|(50[0234]|429) |FetchError: request to https://.*ECONNREFUSED [\d.]+:443|cb\(\) never called|Exit handler never called)'}
    advice: Rerun. Cache the npm directory and raise `fetch-retries`.
    examples:
      match:
        - 'npm error code ECONNRESET'
        - 'npm ERR! 503 Service Unavailable - GET https://npm.example/left'
        - 'npm ERR! code Z_BUF_ERROR'
        - 'npm error FetchError: request to https://npm.example/left failed, reason: connect ECONNREFUSED 203.0.113.4:443'
      no_match: 'npm error code E404'

  - id: yarn-pnpm-network
    summary: Yarn, pnpm or Bun could not fetch a package because of network or registry trouble
    verdict: flake
    category: download
    any:
      - text: ['An unexpected error occurred: "https?://|error Error: https?://|YN0001: .*(Request|HTTP)Error|YN0035: |ERR_PNPM_META_FETCH_FAIL|Error when performing the request to|\.tgz(: | failed)', *passing]
      - text: 'ERR_PNPM_FETCH_(50[0234]|429)|(ConnectionClosed|Timeout) downloading (tarball|package manifest)|Extracting tar content of \S+ failed.*unexpected end of file'
    advice: Rerun. Cache the package store and raise the network timeout.
    examples:
      match:
        - 'error An unexpected error occurred: "https://npm.example/left/-/left-2.0.0.tgz: ESOCKETTIMEDOUT".'
        - 'ERR_PNPM_FETCH_502 GET https://npm.example/left'
        - 'error https://npm.example/left-2.tgz: Extracting tar content of undefined failed, the file appears to be corrupt: "unexpected end of file"'
        - 'error An unexpected error occurred: "https://npm.example/left-2.tgz: connect ECONNREFUSED 203.0.113.4:443".'
      no_match: 'error An unexpected error occurred: "https://npm.example/left: Not found".'

  - id: pip-network
    summary: A Python package could not be downloaded because of network or index trouble
    verdict: flake
    category: download
    any:
      - text: 'pip\._vendor\.\S+(ReadTimeoutError|ProtocolError|IncompleteRead|ConnectionError|SSLError)|HTTP error (50[0234]|429) while getting|too many (50[0234]|429) error responses|Download failed because not enough bytes'
      - text: ['Could not install (packages due to an (OS|Environment)Error|requirement)|Could not fetch URL|/pip/_vendor/|/poetry/(utils|installation|repositories)/|Retry\(total=0.*/simple/|Failed to (download|download and build|fetch):? `|Request failed after \d+ retries|error sending request for url \(https://|Failed to download distribution', *passing]
      - text: 'Failed to download distribution due to network timeout'
    advice: Rerun. Cache wheels and raise the installer's retries and timeout.
    examples:
      match:
        - "pip._vendor.urllib3.exceptions.ReadTimeoutError: HTTPSConnectionPool(host='files.example', port=443): Read timed out."
        - "error: Failed to fetch: `https://index.example/simple/attrs/`\n  Caused by: operation timed out"
        - "× Failed to download and build `attrs==23.1`\n├─▶ error decoding response body\n╰─▶ stream closed because of a broken pipe"
      no_match: 'ERROR: Could not install packages due to an OSError: [Errno 13] Permission denied'

  - id: conda-network
    summary: Conda, Mamba or Pixi could not reach its channel
    verdict: flake
    category: download
    any:
      - text: ['[Ff]ailed to fetch \S+\.(conda|tar\.bz2)|/conda/gateways/|[Ff]ailed to \w+ repodata', *passing]
      - text: 'CondaHTTPError: HTTP (000|50[0234]|52\d|429)|Downloaded bytes did not match Content-Length|Download error \((18|28|35|56)\)'
    advice: Rerun, and cache the environment.
    examples:
      match:
        - 'CondaHTTPError: HTTP 000 CONNECTION FAILED for url <https://conda.example/noarch/repodata.json>'
        - "× failed to fetch zlib-1.3-h1.conda\n╰─▶ stream closed because of a broken pipe"
      no_match: 'CondaHTTPError: HTTP 404 NOT FOUND for url <https://conda.example/noarch/repodata.json>'

  - id: apt-network
    summary: apt could not reach its mirror
    verdict: flake
    category: download
    match: {text: '(Failed to fetch|Err:\d+) (https?|mirror\+file):.*(\n.*)?(Temporary failure resolving|[Cc]onnection (timed out|failed|reset)|Could not connect to|Unable to connect to|Cannot initiate the connection|Error reading from server|Undetermined Error|got .NOSPLIT|\b(50[0234]|429) +[A-Z])'}
    advice: Rerun. Set `Acquire::Retries`, or bake the packages into the image.
    examples:
      match:
        - "W: Failed to fetch http://deb.example/dists/stable/InRelease  Temporary failure resolving 'deb.example'\nE: Unable to locate package jq"
        - 'E: Failed to fetch http://deb.example/pool/j/jq.deb  503  Service Unavailable'
      no_match: 'E: Failed to fetch http://deb.example/pool/j/jq.deb  404  Not Found'

  - id: apt-mirror-syncing
    summary: A package mirror was in the middle of an update
    verdict: flake
    category: download
    match: {text: 'Hash Sum mismatch|Mirror sync in progress|File has unexpected size|Downloading successful, but checksum doesn.t match|repomd\.xml does not match metalink'}
    # An index whose signature is refused fails its checksum as well.
    unless: {text: 'KEYEXPIRED|EXPKEYSIG|NO_PUBKEY'}
    advice: Rerun in a few minutes.
    examples:
      match: 'E: Failed to fetch http://deb.example/dists/stable/Packages.xz  File has unexpected size (812 != 790). Mirror sync in progress?'
      no_match:
        - 'sha256sum: WARNING: 1 computed checksum did NOT match'
        - "W: GPG error: http://deb.example stable InRelease: EXPKEYSIG 1A2B\nE: Failed to fetch http://deb.example/Packages.gz  Hash Sum mismatch"

  - id: package-manager-locked
    summary: Another process on the machine held the package manager's lock
    verdict: flake
    category: download
    match: {text: 'Could not get lock /var/(lib|cache)/(dpkg|apt)|dpkg (frontend lock|status database) (is|was) locked by another|Timeout waiting to lock .*(cache|queue)'}
    unless: {text: '13: Permission denied'}
    advice: Rerun. Wait for the machine's own updates to finish before installing.
    examples:
      match: 'E: Could not get lock /var/lib/dpkg/lock-frontend. It is held by process 811 (unattended-upgr)'
      no_match:
        - 'E: Could not open lock file /var/lib/dpkg/lock-frontend - open (13: Permission denied)'
        - 'E: Could not get lock /var/lib/dpkg/lock - open (13: Permission denied)'

  - id: rpm-network
    summary: dnf, yum or zypper could not reach a mirror
    verdict: flake
    category: download
    match: {text: 'Curl error \((7|16|18|28|35|52|55|56|92)\)|Status code: (50[0234]|429) for http|\[Errno 14\] HTTPS? Error 50[0234]|\[Errno 12\] Timeout on http|Timeout exceeded when accessing .http'}
    advice: Rerun, or bake the packages into the image.
    examples:
      match:
        - '  - Curl error (28): Timeout was reached for https://rpm.example/repodata/repomd.xml'
        - "Curl error (7): Couldn't connect to server for https://rpm.example/repodata/repomd.xml"
      no_match: '  - Status code: 404 for https://rpm.example/repodata/repomd.xml'

  - id: apk-network
    summary: apk could not reach its mirror
    verdict: flake
    category: download
    match: {text: 'temporary error \(try again later\)|network error \(check Internet connection|DNS: transient error|remote server returned error \(try .apk update|(WARNING|ERROR): (fetching |Ignoring )?\S+: IO ERROR'}
    advice: Rerun.
    examples:
      match:
        - 'ERROR: https://apk.example/v3/main: temporary error (try again later)'
        - "WARNING: fetching https://apk.example/v3/main: IO ERROR\nERROR: unable to select packages:"
      no_match: 'ERROR: unable to select packages: jqq (no such package)'

  - id: maven-network
    summary: Maven could not download an artifact because of network or repository trouble
    verdict: flake
    category: download
    any:
      - text: ['Could not transfer (artifact|metadata)|Failed to transfer file|Error transferring file|Failed to read artifact descriptor|Non-resolvable (parent|import) POM|maven\.wrapper\.DefaultDownloader', *passing]
      - text: 'Could not transfer (artifact|metadata).*(Premature end of|failed to respond|Remote host (terminated|closed)|Return code is: (50[0234]|429)|peer shut down)'
    advice: Rerun. Cache the local repository and turn on the resolver's retries.
    examples:
      match: '[ERROR] Could not transfer artifact org.example:core:jar:2.1 from/to central (https://maven.example): Connection reset'
      no_match: '[ERROR] Could not transfer artifact org.example:core:jar:2.1 from/to central (https://maven.example): status code: 401, reason phrase: Unauthorized'

  - id: gradle-network
    summary: Gradle or sbt could not download a dependency because of network or repository trouble
    verdict: flake
    category: download
    any:
      - text: [&gradle 'Could not (GET|HEAD|get resource) .http|Could not download \S+\.(jar|aar|pom|zip)|Could not resolve all (files|dependencies|artifacts) for|org\.gradle\.wrapper\.Download|Could not install Gradle distribution|download error: Caught', *passing]
      - text: [*gradle, 'Premature end of|failed to respond|Remote host (terminated|closed)|peer shut down']
      - text: 'Downloading from https://\S+ failed: timeout'
    advice: Rerun, and cache the Gradle home.
    examples:
      match:
        - "> Could not GET 'https://maven.example/core-2.1.pom'.\n   > Read timed out"
        - 'java.io.IOException: Downloading from https://dl.example/gradle-8.5-bin.zip failed: timeout (10000ms)'
      no_match: "> Could not GET 'https://maven.example/core-2.1.pom'. Received status code 403 from server: Forbidden"

  - id: cargo-network
    summary: Cargo or rustup could not download because of network or registry trouble
    verdict: flake
    category: download
    any:
      - text: [&cargo 'error: failed to (download|get `|fetch `|load source|update (replaced source|registry|submodule))|failed to (download from|update registry|query replaced source)|error: (could not download file|component download failed|couldn.t fetch advisory database)', *passing]
      - text: [*cargo, '\[(6|7|16|18|28|35|52|55|56|92)\] [A-Z]|operation timed out|error decoding response body|spurious network error|failed to get successful HTTP response .* got (50[0234]|429)|failed to (resolve address|connect to) \S+.*class=(Net|Os)|class=(Net|Ssl) \(|dns error|unexpected http status code: (50[0234]|429)']
    advice: Rerun. Cache the registry and raise `net.retry`.
    examples:
      match: "error: failed to download from `https://crates.example/serde/1.0.1/download`\n\nCaused by:\n  [28] Timeout was reached"
      no_match: "error: failed to get `serde` as a dependency\n\nCaused by:\n  revspec 'v9' not found"

  - id: helm-repository-network
    summary: Helm could not reach a chart repository
    verdict: flake
    category: download
    any:
      - text: ['is not a valid chart repository or cannot be reached|Unable to get an update from the|could not download https?://|[Ff]ailed to fetch https?://\S+(\.tgz|index\.yaml)|failed to download "', *passing]
      - text: 'not a valid chart repository or cannot be reached.*deadline exceeded|https://\S+/index\.yaml\\*": .*(timeout|Timeout exceeded|connection reset|EOF)'
    advice: Rerun, or vendor the chart.
    examples:
      match:
        - "...Unable to get an update from the \"db\" chart repository (https://charts.example):\n\tunexpected EOF"
        - 'Error: Get "https://charts.example/index.yaml": context deadline exceeded (Client.Timeout exceeded while awaiting headers)'
      no_match: 'Error: failed to fetch https://charts.example/db-3.2.0.tgz : 404 Not Found'

  - id: git-transfer-cut
    summary: A git transfer was cut off
    verdict: flake
    category: download
    match: {text: 'RPC failed; (curl (18|28|35|52|55|56|92)|HTTP (50[0234]|52\d|429)|result=(18|56))|fatal: early EOF|unexpected disconnect while reading sideband|(kex|ssh)_exchange_identification: .*\n(.*\n)?fatal: Could not read from remote|fatal: (the|The) remote end hung up unexpectedly|fatal: protocol error: bad pack header|error: \d+ bytes of body are still expected|fatal: fetch-pack: invalid index-pack|fatal: expected flush after ref listing'}
    # A server that refuses a push or a login hangs up too.
    unless: {text: 'HTTP 4(0[0-4]|13)|returned error: 40|Permission denied|Repository not found|git-lfs.* not found|not our ref'}
    advice: Rerun. A shallow clone makes this rarer.
    examples:
      match: "error: RPC failed; curl 92 HTTP/2 stream 5 was not closed cleanly\nfatal: early EOF"
      no_match: 'error: RPC failed; HTTP 403 curl 22 The requested URL returned error: 403'

  - id: git-host-unreachable
    summary: Git could not reach its server, or the server failed
    verdict: flake
    category: download
    match: {text: 'unable to access .https?://.*(returned error: (50[0234]|429)|timed out|Failed to connect to \S+ port 443|Connection (was )?reset|Could not resolve host|gnutls_handshake\(\) failed|GnuTLS recv error|SSL_ERROR_SYSCALL|Empty reply|not closed cleanly|Couldn.t (resolve host|connect to server)|Recv failure|Send failure|SSL_(read|connect)|TLS connect error|HTTP2 framing layer|getaddrinfo\(\) thread failed|returned error: 52\d)|port 22: Connection timed out\s+fatal: Could not read from remote|/info/lfs/\S+ .*(i/o timeout|connection reset)|ssh: connect to host \S+ port \d+: (Connection (timed out|refused)|Network is unreachable)\s+fatal: Could not read from remote|Connection (closed|reset) by \S+ port \d+\s+fatal: Could not read from remote|(batch response|LFS|[Ss]mudge error): .*(i/o timeout|handshake timeout|connection reset|Server error|from HTTP 429|Fatal error: Server|unexpected EOF|[Rr]ate limit|stream error|temporary failure|server misbehaving)|remote: .*[Gg]italy.*(unavailable|[Uu]nreachable)|remote: (Retry later|Internal API unreachable)|remote: Internal Server Error|hit \w+ timeout running \S+git fetch|GitLab is currently unable to handle this request'}
    unless: {text: 'Could not resolve host: ([\w-]+$|\S+\.(internal|local|corp|svc|lan)\b)'}
    advice: Rerun, once the server's status page is clear.
    examples:
      match:
        - "fatal: unable to access 'https://git.example/shop/cart/': The requested URL returned error: 502"
        - "LFS: Client error: https://git.example/lfs/objects/9f2c from HTTP 429\nerror: failed to fetch some objects from 'https://git.example/cart.git/info/lfs'"
        - "ssh: connect to host git.example port 22: Connection timed out\nfatal: Could not read from remote repository."
      no_match:
        - "fatal: unable to access 'https://git.example/shop/cart/': The requested URL returned error: 403"
        - "fatal: unable to access 'https://gitserver/shop/cart/': Could not resolve host: gitserver"

  - id: model-download
    summary: A model or data set could not be downloaded because its hub was in trouble
    verdict: flake
    category: download
    any:
      - text: '(?i)(50[0234]|429).{0,60}(for url|thrown while requesting).{0,12}https?://\S+(/resolve/|/api/(models|datasets)/)'
      - text: ['HfHubHTTPError|LocalEntryNotFoundError|Error while downloading from http|url: \S+/resolve/|CAS service error|\(Request ID: |(huggingface_hub|datasets/download|torch/hub)[/.]|couldn.t connect to .https://', *passing]
      - text: 'Consistency check failed: file should be of size|ContentTooShortError|retrieval incomplete: got only'
    advice: Rerun later. Cache the files, or serve them from storage of your own.
    examples:
      match:
        - '429 Client Error: Too Many Requests for url: https://hub.example/lab/tiny/resolve/main/config.json'
        - 'OSError: Consistency check failed: file should be of size 9000 but has size 412 (model.bin).'
      no_match: '401 Client Error: Unauthorized for url: https://hub.example/lab/tiny/resolve/main/config.json'

  - id: file-download
    summary: A file could not be downloaded because of network or server trouble
    verdict: flake
    category: download
    any:
      - text: '(?i)((failed|unable) to download|(could not|couldn.t|cannot) download|error (while |when )?(downloading|during download)|download(ing)? (\S+ )?failed|(failed|unable) to (fetch|read url|perform request to) \W{0,2}https).*(timed out|i/o timeout|handshake timeout|timeout exceeded|timeout was reached|connection reset|ECONNRESET|ETIMEDOUT|EAI_AGAIN|socket hang up|stream error|unexpected EOF|(error|exit) code:? (18|28|56)\b|[ (:"](50[0234]|429)\b)'
      - text: [' in (_?download\w*|_?fetch_(remote|openml)|urlretrieve|open_urlresource|load_dataset|from_pretrained|load_state_dict_from_url)$', 'HTTP Error (50[0234]|429)|\b50[0234] Server Error|Connection reset by peer|IncompleteRead|urlopen error.*timed out']
      - text: '(?i)https://\S+(/releases/download/|/raw/|schema\.json|\.(tar\.gz|tgz|tar\.xz|tar\.bz2|zip|whl|jar|deb|rpm)\b).*(timed out|i/o timeout|handshake timeout|connection reset|ECONNRESET|ETIMEDOUT|unexpected EOF|timeout exceeded|socket hang up|bad gateway|service unavailable|gateway time|internal server error|too many requests)'
      - text: '(?i)\b(50[0234]|429)\b.*( (while )?downloading https://| for url[:=]? ?.?https://\S+(/releases/|/raw/|\.(tar\.gz|tgz|tar\.xz|zip|whl|jar|csv|gz|npz|pth|parquet)\b))'
    unless: {text: '\b40[134]\W{1,3}(Not Found|Forbidden|Unauthorized|Client Error)|localhost|127\.0\.0\.1'}
    advice: Rerun. Cache the file, or retry its download.
    examples:
      match:
        - 'Get "https://dl.example/tools/lint-1.2.tar.gz": dial tcp 203.0.113.9:443: i/o timeout'
        - 'failing loading "https://lint.example/v2/schema.json": context deadline exceeded (Client.Timeout exceeded while awaiting headers)'
        - '504 Server Error: Gateway Time-out for url: https://data.example/files/iris.csv'
        - 'unable to perform request to https://dl.example/releases.yaml: dial tcp: i/o timeout'
        - 'curl: error downloading https://rpm.example/jq.rpm: error code 28'
        - "received HTTP status=504 for url='https://git.example/acme/lint/releases/v1.2.0'"
      no_match: 'failed to download https://dl.example/lint-1.2.tar.gz: 404 Not Found'

  - id: curl-download
    summary: A download with curl or wget was cut off, or its server failed
    verdict: flake
    category: download
    any:
      - text: 'curl: \((18|92|16)\) |curl: \((35|56)\) .*(SSL_read|SSL_connect|GnuTLS recv).*(reset|SYSCALL|errno 104|eof)|curl: \(35\) Recv failure|curl: \(28\) (Resolving timed out|SSL connection timeout|Failed to connect to [\w.-]+\.[a-z]+ port 443)'
      # A script also uses these tools to call the product, so the server's error counts only in a download.
      - text:
          - 'curl: \((22|56)\) The requested URL returned error: (50[0234]|429)|ERROR (50[0234]|429): [A-Z]|curl: \((7|28|35|52|56)\) (Recv failure|Empty reply|Operation timed out|Connection timed out|OpenSSL SSL_)|Unable to establish SSL connection|failed: Connection timed out|Read error \(Connection reset'
          - '^\W*(Downloading|Fetching) |/download/|/releases/|curl .*( -[a-zA-Z]*O\b| -o (/tmp|/usr|\S*bin)/|\| *(sudo )?(ba)?sh\b)|[Ff]ailed to download|https://\S+(\.tar\.|\.tgz|\.zip|\.jar|\.deb\b|\.sh\b|\.gpg\b|linux.amd64|x86_64)|gzip: stdin|\btar: '
    advice: Rerun, and pass `--retry 5 --retry-all-errors`.
    examples:
      match:
        - 'curl: (18) transfer closed with 88120 bytes remaining to read'
        - "+ curl -fsSLO https://dl.example/lint-1.2.tar.gz\ncurl: (22) The requested URL returned error: 502"
        - "+ curl -fsSL https://get.example/install | sh\ncurl: (22) The requested URL returned error: 504"
      no_match:
        - "helm install cart ./chart\n+ curl -f https://shop.example/health\ncurl: (22) The requested URL returned error: 503"
        - 'curl: (7) Failed to connect to localhost port 8080: Connection refused'

  - id: terraform-download
    summary: Terraform could not download a provider or module because of network or registry trouble
    verdict: flake
    category: download
    match:
      text: ['Failed to (install provider|query available provider packages|download module)|Error installing provider|Error accessing remote module registry', *passing]
    advice: Rerun, and set up a plugin cache.
    examples:
      match: "Error: Failed to install provider\n\nError while installing acme/db v2.0.0: 502 Bad Gateway"
      no_match: "Error: Failed to query available provider packages\n\nno available releases match the given constraints"

  - id: gem-nuget-composer-network
    summary: A Ruby, .NET, PHP or Swift package could not be downloaded because of network trouble
    verdict: flake
    category: download
    any:
      - text: ['Gem::RemoteFetcher::FetchError|Bundler::HTTPError|Could not fetch specs from|error NU1301|Failed to download package .|Failed to retrieve information about .|file could not be downloaded|CDN: trunk', *passing]
      - text: 'curl error (18|28|35|56|92) while downloading|The download of .https?://\S+ timed out'
    advice: Rerun, and cache the packages.
    examples:
      match: 'Gem::RemoteFetcher::FetchError: bad response Service Unavailable 503 (https://gems.example/rake-13.gem)'
      no_match: 'Gem::RemoteFetcher::FetchError: bad response Forbidden 403 (https://gems.example/rake-99.gem)'

  - id: browser-download
    summary: A browser or another tool's binary could not be downloaded because of network trouble
    verdict: flake
    category: download
    match:
      text: ['Failed to (install browsers|download (Chrom|Firefox|Web[Kk]it)|set up [Cc]hrom)|Cypress App could not be downloaded|gyp ERR! stack \w*Error: .*(request to|download)|command sh -c .*(install\.[cm]?js|prebuild-install|node-pre-gyp)|Error in download(_and_extract)?: ', *passing]
    advice: Rerun, and cache the binary.
    examples:
      match: "The Cypress App could not be downloaded.\n\nError: read ECONNRESET"
      no_match: "Failed to install browsers\nError: unsupported platform"

  - id: other-package-network
    summary: Homebrew, Chocolatey, Snap, Hex or Pub could not download because of network trouble
    verdict: flake
    category: download
    any:
      - text: ['Failed to download resource "|Failed to fetch results from V2 feed|[Cc]hocolatey installed 0/|cannot install "\S+": |Request failed \(:|Got (socket|TLS) error trying to find package|launchpadlib', *passing]
      - text: 'unable to contact snap store|Failed to fetch record for \S+ from registry.*\n.*:timeout'
    advice: Rerun, and cache the packages.
    examples:
      match: "Failed to fetch results from V2 feed at 'https://choco.example/api' with message: 504 (Gateway Timeout)"
      no_match: 'Chocolatey installed 0/1 packages. The package was not found with the source(s) listed.'

  - id: keyserver-unreachable
    summary: A key server did not answer
    verdict: flake
    category: download
    match: {text: 'keyserver receive failed: (Connection timed out|Cannot assign requested address|Server indicated a failure|No keyserver available|End of file|Try again later)|gpgkeys: HTTP fetch error (7|28|56)\b|gpg: keyserver timed out'}
    advice: Rerun, and keep the key in the repository.
    examples:
      match:
        - 'gpg: keyserver receive failed: Connection timed out'
        - 'gpgkeys: HTTP fetch error 28: Operation timed out'
      no_match: 'gpg: keyserver receive failed: No data'
