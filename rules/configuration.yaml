# Jobs that are configured wrongly: inputs, credentials, paths and versions.
rules:
  - id: input-missing
    summary: The job lacks a required input, variable or secret
    verdict: regression
    category: usage
    match: {text: '(?i:\b(must (provide|specify|set|supply)|please (provide|specify|set)) (either |an? |the |your )*\S*(token|key|password|secret|credential|username|input|environment variable))|(?i:(environment variable|env var|secret|input|parameter) \S+ (is |was )?(not set|required|missing|empty|not defined|not provided))|\b[A-Z][A-Z0-9]+_[A-Z0-9_]+\W? (environment variable )?(is (not set|required|missing|empty|not defined)|must be set|not set)|(?i:missing (required )?(environment variable|input|secret))|Parameter token or opts\.auth is required|parameter null or not set|No value for required variable|Credentials could not be loaded|Could not load credentials from any providers|must specify exactly one of|Cannot perform an interactive login from a non TTY|set the GH_TOKEN environment variable|[Nn]o (GitHub|npm|auth(entication)?) token (specified|provided|found)|Token required (because|- not valid tokenless)'}
    unless: &network {text: '[Tt]imed out|i/o timeout|handshake timeout|[Cc]onnection (reset|timed out)|ECONNRESET|ETIMEDOUT|EAI_AGAIN|Temporary failure|Bad Gateway|Service Unavailable|Gateway Time|Internal Server Error|Too Many Requests|rate limit|o space left'}
    advice: Set it in the job. A run from a fork or from a dependency bot gets no secrets.
    examples:
      match:
        - 'Error: DEPLOY_TOKEN is not set'
        - 'Error: Must provide either username/password or a client secret'
      no_match: "WARNING: DEPLOY_TOKEN is not set\nError: the upload was interrupted"

  - id: permission-missing
    summary: The job's token or key may not do this
    verdict: regression
    category: usage
    match: {text: 'remote: (Permission to \S+ denied|Write access to repository not granted|You are not allowed to (push|upload)|HTTP Basic: Access denied|Invalid username or)|refusing to allow an? .* to create or update workflow|GH0(06|13): |protected branch hook declined|Permission denied \(publickey|Bad credentials|fatal: could not read Username|Host key verification failed|run with read-only access|Actions is not permitted to create or approve|Unable to get ACTIONS_ID_TOKEN_REQUEST|Not authorized to perform sts:|denied: (installation not allowed|permission_denied)|HTTP 40[13]: .*(scope|permission|Must have)'}
    unless: *network
    advice: Grant the permission, or skip the step where the token lacks it.
    examples:
      match: 'remote: Permission to shop/cart.git denied to release-bot.'
      no_match: 'remote: Internal Server Error'

  - id: path-missing
    summary: The job names a file or directory that does not exist
    verdict: regression
    category: usage
    match: {text: 'No files were found with the provided path|Path does not exist: |Some specified paths were not resolved|No file in \S+ matched to|specified (node|python|go) version file at: .* does not exist|An error occurred trying to start process .* with working directory|(^|: )cd: (can.t cd to \S+|\S+: No such file or directory)|can.t open file \S+ \[Errno 2\]|npm (ERR!|error) enoent .*package\.json|No targets specified and no makefile found|there is no POM in this directory|could not find `Cargo\.toml`|no configuration file provided: not found|unable to prepare context: |MSB100[39]: |does not appear to (be a Python project|contain CMakeLists)|No tests found, exiting with code|No test files found|no spec files were found|(Couldn.t find a script named|Command) "[\w:-]+"( not found)?\.$'}
    unless: *network
    advice: Correct the path, or restore the step that creates it.
    examples:
      match:
        - '##[error]No files were found with the provided path: dist/*.zip. No artifacts will be uploaded.'
        - 'make: *** No targets specified and no makefile found.  Stop.'
      no_match: "##[warning]No files were found with the provided path: logs/*. No artifacts will be uploaded.\nProcess completed with exit code 1."

  - id: version-already-published
    summary: This version, tag or release exists already
    verdict: regression
    category: usage
    match: {text: 'cannot publish over (the )?previously published|crate (version )?\S+ (is already uploaded|already exists on)|400 .*File already exists|fatal: tag \S+ already exists|Repushing of gem versions is not allowed|"code":"already_exists"|a release with the same tag name already exists|Repository does not allow updating assets'}
    advice: Raise the version, or skip publishing when it has not changed.
    examples:
      match: "fatal: tag 'v1.2.0' already exists"
      no_match: 'Layer already exists'

  - id: artifact-too-large
    summary: The job's artifacts or log are over the CI system's limit
    verdict: regression
    category: usage
    match: {text: 'to coordinator\.\.\. (too large archive|413)|^FATAL: too large|job exceeded the maximum log length|log length has exceeded the limit'}
    advice: Upload or print less, or raise the limit.
    examples:
      match: 'ERROR: Uploading artifacts as "archive" to coordinator... 413 Request Entity Too Large'
      no_match: 'Uploading artifacts as "archive" to coordinator... 201 Created'

  - id: api-version-removed
    summary: A manifest uses a built-in API version that Kubernetes no longer serves
    verdict: regression
    category: manifest
    match: {text: 'no matches for kind "\w+" in version "(extensions|apps|batch|policy|autoscaling|(apiextensions|admissionregistration|networking|rbac\.authorization|storage|certificates)\.k8s\.io)/v[12]beta\d"'}
    advice: Move the manifest to the stable version of the API.
    examples:
      match: "customresourcedefinition.apiextensions.k8s.io/carts.shop.example created\nerror: no matches for kind \"CronJob\" in version \"batch/v1beta1\""
      no_match: 'no matches for kind "Cart" in version "shop.example/v1beta1"'

  - id: lock-file-local-registry
    summary: A lock file names a registry on the machine where it was written
    verdict: regression
    category: dependency
    match: {text: 'https?://(localhost|127\.0\.0\.1):\d+/\S+/-/\S+\.tgz\b.*ECONNREFUSED'}
    advice: Write the lock file again with the project's registry.
    examples:
      match: 'npm error request to http://localhost:4873/left/-/left-2.0.0.tgz failed, reason: connect ECONNREFUSED 127.0.0.1:4873'
      no_match: 'Error: connect ECONNREFUSED 127.0.0.1:3000'
