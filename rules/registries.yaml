# Image registries in passing trouble. The cause must stand on the line that
# names the pull: a test that waits for a missing image times out as well.
rules:
  - id: registry-rate-limit
    summary: An image registry refused a pull because of its rate limit
    verdict: flake
    category: registry
    any:
      - text: 'toomanyrequests|TOOMANYREQUESTS|pull rate limit|too many requests to registry|pull QPS exceeded'
      - text: '(?i)(pull|errimagepull|manifest|resolve reference|load metadata|from daemon|httpReadSeeker|/v2/).*(429 Too Many Requests|HTTP 429|status(?: code)?:? 429)'
    advice: Rerun later. Log in to the registry or pull through a mirror.
    examples:
      match:
        - 'Error response from daemon: toomanyrequests: Rate exceeded'
        - 'ImagePullBackOff: failed to pull and unpack image "r.example/db:9": unexpected status from GET request: 429 Too Many Requests'
      no_match:
        - 'the gateway answered 429 Too Many Requests'
        - "toomanyrequests: Rate exceeded\nRetrying in 10s\nPulled db:9\nmake: *** [lint] Error 1"

  - id: registry-server-error
    summary: An image registry answered with a server error
    verdict: flake
    category: registry
    any:
      - text: '(received unexpected HTTP status:|error parsing HTTP|invalid status code from registry|Error: Status|when fetching blob|[Ss]erver error: Status|unexpected http code:) (50[0234]|52\d|408)\b'
      - text: '(?i)(failed to solve: rpc error|to pull|error pulling|errimagepull|to push|error pushing|reading manifest|reading blob|fetching blob|writing blob|resolve reference|resolve source metadata|to authorize|httpReadSeeker|pinging (container|docker) registry|/v2/\S+/(manifests|blobs)/|/v2/(auth|token)\b|/token\?scope=|unable to read image|login attempt to|could not pull|error while pulling|failed to fetch \w+ token).*(\b(50[0234]|52\d)\W{1,3}(internal server|bad gateway|service (temporarily )?unavailable|gateway time)|status(?: code)?:? (50[234]|52\d)\b|: (service unavailable|bad gateway|gateway time-?out))'
    advice: Rerun, once the registry's status page is clear.
    examples:
      match:
        - 'Error response from daemon: received unexpected HTTP status: 502 Bad Gateway'
        - 'ERROR: failed to solve: failed to authorize: failed to fetch anonymous token: unexpected status: 503 Service Unavailable'
        - 'GET https://r.example/v2/token?scope=pull: unexpected status code 503 Service Unavailable'
        - 'failed to solve: rpc error: code = Unknown desc = unexpected status: 502 Bad Gateway'
      no_match: 'Error response from daemon: received unexpected HTTP status: 404 Not Found'

  - id: registry-unreachable
    summary: The connection to an image registry timed out or was cut
    verdict: flake
    category: registry
    match:
      text: '(?i)(to pull|not pull|(error|while) pulling|pull failed|errimagepull|to push|error pushing|reading manifest|reading blob|writing blob|copying system image|initializing source|resolve reference|resolve source metadata|to authorize|httpReadSeeker|failed to do request|pinging (container|docker) registry|v2 ping attempt|(get|head|put|patch) \\*"?https://[\w.:-]+/v2/(\\*"?: |\S+/(manifests|blobs)/)|from daemon: (get|head) \\*"?https).*(timed out|i/o timeout|handshake timeout|timeout exceeded|timeout awaiting|deadline exceeded|request canceled|connection reset|unexpected EOF|: EOF|network is unreachable|server misbehaving|temporary failure|stream error|broken pipe|on closed pipe|use of closed network connection|cannot assign requested address|tls: internal error|:443: (connect|getsockopt): (connection refused|no route))'
    # A registry on a port of its own is the job's, and a wait for a pod is not a pull.
    unless: {text: 'https?://[\w.-]+:500\d/v2/|(ImagePullBackOff|ErrImagePull)[^"\n]*(timed out waiting for the condition|context deadline exceeded)'}
    advice: Rerun. Load or mirror the images before the tests start.
    examples:
      match:
        - 'Error response from daemon: Get "https://r.example/v2/": net/http: request canceled while waiting for connection (Client.Timeout exceeded while awaiting headers)'
        - 'Failed to pull image "r.example/db:9": failed to copy: read tcp 10.0.0.4:40110->203.0.113.9:443: read: connection reset by peer'
        - 'failed to push r.example/cart:dev: failed to copy: io: read/write on closed pipe'
        - 'APIError: 500 Server Error for http+docker://localhost/v1.43/images/create: ("Get "https://r.example/v2/": net/http: request canceled")'
      no_match:
        - "Back-off pulling image \"r.example/db:9\"\nwaiting for pod db-0: context deadline exceeded"
        - 'failed to push localhost:5000/app:dev: read tcp 127.0.0.1:40110->127.0.0.1:5000: read: connection reset by peer'
        - 'failed to do request: Head "https://kind-registry:5000/v2/app/manifests/dev": dial tcp 172.18.0.3:5000: i/o timeout'
        - 'pod cart-0 is in ImagePullBackOff (ErrImagePull): timed out waiting for the condition'

  - id: cluster-registry-error
    summary: OpenShift's own image registry failed or could not be reached
    verdict: flake
    category: registry
    match: {text: 'openshift-image-registry\.svc.*(HTTP status: 50[0234]|Service Unavailable|Bad Gateway|Gateway Time|handshake timeout|connection reset|unexpected EOF)'}
    advice: Rerun.
    examples:
      match: 'reading manifest dev in image-registry.openshift-image-registry.svc:5000/shop/cart: received unexpected HTTP status: 503 Service Unavailable'
      no_match: 'reading manifest dev in image-registry.openshift-image-registry.svc:5000/shop/cart: manifest unknown'

  - id: registry-truncated-layer
    summary: An image layer arrived cut short, or stopped arriving
    verdict: flake
    category: registry
    match: {text: 'short read: expected \d+ bytes but got|failed to (copy|register layer|compute cache key): .*(unexpected EOF|connection reset|stream error)|filesystem layer verification failed|unexpected commit (size|digest)|^docker: unexpected EOF|image pull has not made progress in|[Cc]ancel(led)? pulling image \S+ because of no progress'}
    advice: Rerun.
    examples:
      match:
        - 'ERROR: failed to compute cache key: short read: expected 9120 bytes but got 512: unexpected EOF'
        - 'Docker image pull has not made progress in 30s - aborting pull'
      no_match: 'ERROR: failed to compute cache key: "/src/app": not found'

  - id: registry-upload-lost
    summary: An image registry lost an upload part of the way through
    verdict: flake
    category: registry
    match: {text: 'blob upload (unknown|invalid)|BLOB_UPLOAD_(UNKNOWN|INVALID)'}
    advice: Rerun.
    examples:
      match: 'failed commit on ref "layer-sha256:9a": blob upload unknown to registry'
      no_match: 'denied: requested access to the resource is denied'

  - id: build-cache-service
    summary: The remote build cache failed
    verdict: flake
    category: registry
    match: {text: '(error writing layer blob|failed to configure \w+ cache (im|ex)porter|Failed to (restore|save)(?: cache)?:|Cache service responded with).*(50[0234]\b|429|[Tt]imeout|ECONNRESET|connection reset|services aren.t available)|failed to (compute cache key|copy): .*blob (\S+ )?not found|sccache: error: (Server startup failed|Timed out waiting for server|failed to execute compile).*(\n.*)*([Tt]imed out|[Tt]imeout|Connection reset|\(temporary\)|failed to fill whole buffer)'}
    advice: Rerun, and let a failed cache export be ignored.
    examples:
      match: 'ERROR: failed to solve: error writing layer blob: failed to parse error response 502'
      no_match: 'ERROR: error writing layer blob: permission denied'
