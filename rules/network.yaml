# DNS, TLS and connections. A name that does not exist, a refused connection and
# a bare timeout are left out: a real break gives those too.
rules:
  - id: dns-server-failure
    summary: The DNS server failed or did not answer
    verdict: flake
    category: network
    match: {text: 'lookup [\w-]+\.[\w.-]+( on \S+)?: .*(server misbehaving|i/o timeout|network is unreachable|connection refused|no route to host|[Tt]ry again|device or resource busy)'}
    unless: {text: 'lookup \S+\.(svc|local|internal|invalid|test)\b'}
    advice: Rerun.
    examples:
      match: 'dial tcp: lookup files.example on 127.0.0.53:53: read udp 127.0.0.1:4100->127.0.0.53:53: i/o timeout'
      no_match:
        - 'dial tcp: lookup files.example on 10.0.0.2:53: no such host'
        - 'dial tcp: lookup db on 127.0.0.11:53: server misbehaving'

  - id: dns-temporary-failure
    summary: A name could not be resolved for the moment
    verdict: flake
    category: network
    match: {text: '[Tt]emporary failure (in name resolution|resolving)|getaddrinfo EAI_AGAIN|\[Errno -3\] Try again|usually a temporary error during hostname resolution'}
    # Docker's resolver says the same of a service of the job that is not running.
    unless: {text: '(EAI_AGAIN|UnknownHostException:|lookup|connecting to) [\w-]+($|[^\w.-])|(host=|host name |resolve )[''"][\w-]+[''"]|\.svc\b'}
    advice: Rerun.
    examples:
      match: ['Error: getaddrinfo EAI_AGAIN files.example', 'socket.gaierror: [Errno -3] Temporary failure in name resolution']
      no_match: ['Error: getaddrinfo EAI_AGAIN postgres', 'could not translate host name "db" to address: Temporary failure in name resolution']

  - id: tls-handshake-timeout
    summary: A TLS handshake timed out
    verdict: flake
    category: network
    match: {text: 'TLS handshake timeout|The handshake operation timed out'}
    advice: Rerun.
    examples:
      match: 'Get "https://files.example/index": net/http: TLS handshake timeout'
      no_match:
        - 'Get "https://127.0.0.1:8443/health": net/http: TLS handshake timeout'
        - 'want error "net/http: TLS handshake timeout", got nil'

  - id: tls-connection-cut
    summary: A secure connection was cut or corrupted on its way
    verdict: flake
    category: network
    match: {text: 'socket disconnected before secure TLS connection|tls: bad record MAC|DECRYPTION_FAILED_OR_BAD_RECORD_MAC|decryption failed or bad record mac|TLS connection was non-properly terminated'}
    advice: Rerun.
    examples:
      match: 'Error: Client network socket disconnected before secure TLS connection was established'
      no_match: 'remote error: tls: bad certificate'

  - id: remote-connection-reset
    summary: A server outside the cluster reset the connection
    verdict: flake
    category: network
    any:
      - text: '->\S+:443: (read|write|wsarecv): (connection reset by peer|connection timed out|broken pipe|An existing connection was forcibly closed)'
      - text: 'HTTPSConnectionPool\(host=.[\w-]+\.[\w.-]+., port=443\).*Connection reset by peer'
      - text: 'request to https://[\w-]+\.\S+ failed, reason: (read ECONNRESET|socket hang up|connect ETIMEDOUT)'
      - text: 'read ECONNRESET\s+at TLSWrap'
    unless: {text: '->(10|192\.168|172\.(1[6-9]|2\d|3[01]))\.[\d.]+:443'}
    advice: Rerun.
    examples:
      match: 'Get "https://files.example/a": read tcp 10.0.0.4:40110->203.0.113.9:443: read: connection reset by peer'
      no_match:
        - 'read tcp 10.0.0.4:40110->10.96.3.7:443: read: connection reset by peer'
        - 'ConnectionResetError: [Errno 104] Connection reset by peer'

  - id: http2-connection-lost
    summary: An HTTP/2 connection was lost or shut down under a request
    verdict: flake
    category: network
    match: {text: 'http2: (client connection lost|server sent GOAWAY and closed|no cached connection was available|client connection force closed)|http2: Transport received Server.s graceful shutdown'}
    advice: Rerun.
    examples:
      match: 'Get "https://10.0.0.1:6443/api/v1/nodes": http2: client connection lost'
      no_match: 'http2: frame too large'

  - id: network-changed
    summary: The machine's network changed under the browser
    verdict: flake
    category: network
    match: {text: 'net::ERR_(NETWORK_CHANGED|NETWORK_IO_SUSPENDED|NO_BUFFER_SPACE|SOCKET_NOT_CONNECTED)'}
    advice: Rerun. Containers that start during the tests cause this.
    examples:
      match: 'page.goto: net::ERR_NETWORK_CHANGED at http://localhost:3000/'
      no_match: 'page.goto: net::ERR_CONNECTION_REFUSED at http://localhost:3000/'

  - id: edge-origin-down
    summary: A content delivery network could not reach the service behind it
    verdict: flake
    category: network
    match: {text: '\b52[0-4]\W{1,3}(Server Error|Origin|Web server is|Connection timed out|A timeout occurred)|(HTTP Error|error code:) 52[0-4]\b|503\W{1,3}(first byte timeout|Backend (fetch failed|is unhealthy|unavailable)|backend read error)'}
    advice: Rerun later.
    examples:
      match: 'urllib.error.HTTPError: HTTP Error 522: '
      no_match: 'urllib.error.HTTPError: HTTP Error 422: Unprocessable Entity'

  - id: forge-rate-limit
    summary: The code host's API refused a request because of its rate limit
    verdict: flake
    category: network
    match: {text: 'API rate limit (already )?exceeded for|exceeded a secondary rate limit|API rate limit of \d+ still exceeded|triggered an abuse detection mechanism|403:? (Client Error: )?rate limit exceeded|rate limit for github api has been reached'}
    advice: Rerun later, and give the step a token.
    examples:
      match: 'GET https://api.example/repos/shop/cart/releases: 403 API rate limit exceeded for 203.0.113.9.'
      no_match: 'GET https://api.example/repos/shop/cart/releases: 403 Resource not accessible by integration'

  - id: forge-server-error
    summary: The code host's API answered with a server error
    verdict: flake
    category: network
    match: {text: 'https://\S+/repos/[\w.-]+/[\w.-]+\S*: 50[0234]\b|HTTP 50[0234]\b.*\(https://\S+/(repos/|graphql)|HttpError\]?: (Server Error|Service Unavailable|Bad Gateway)|couldn.t respond to your request in time|No server is currently available to service your request|Unexpected token .*"(A server e|upstream c|Internal S|Service Un|Bad Gatewa|no healthy)'}
    advice: Rerun, once the host's status page is clear.
    examples:
      match: 'GET https://api.example/repos/shop/cart/tags: 502 Server Error []'
      no_match: 'GET https://api.example/repos/shop/cart/tags: 404 Not Found []'

  - id: port-in-use
    summary: Another process had taken a port
    verdict: flake
    category: machine
    match: {text: '[Aa]ddress already in use|EADDRINUSE|AddrInUse|port is already allocated|Only one usage of each socket address|[Pp]ort \d{5} (is|was) already in use'}
    # A low port is a fixed one, and two users of a fixed port collide every time.
    unless: &fixed
      text: '(?i)(localhost|\d\.\d+|\]|::|tcp[46]? |address |bind to )(:|.., | port )\d{2,4}\b.*(already in use|already allocated|only one usage)|(already in use|EADDRINUSE).*(localhost|\.\d+|\]|::| ):\d{2,4}\b|port \d{2,4} (is|was) already in use|bind on address \(\S+ \d{2,4}\b|failed to bind to \S+:\d{2,4}\b'
    advice: Rerun. Listen on port 0 and pass the listener on, rather than choosing a free port first.
    examples:
      match: ['listen tcp 127.0.0.1:41873: bind: address already in use', 'OSError: [Errno 98] Address already in use']
      no_match:
        - 'listen tcp :8080: bind: address already in use'
        - 'Error: listen EADDRINUSE: address already in use :::3000'
        - 'java.net.BindException: Problem binding to [localhost:9862] Address already in use'
        - "[Errno 98] error while attempting to bind on address ('0.0.0.0', 8000): address already in use"

  - id: fixed-port-in-use
    summary: A fixed port was in use, by a leftover process or by a second server that the change starts
    verdict: note
    category: machine
    match: *fixed
    advice: Rerun once to tell which.
    examples:
      match: 'listen tcp :8080: bind: address already in use'
      no_match: 'listen tcp :41873: bind: address already in use'

  - id: port-forward-lost
    summary: A port-forward to a pod was lost
    verdict: flake
    category: network
    match: {text: 'lost connection to pod|error creating (error|forwarding) stream for port .*Timeout occurred'}
    # A pod that does not listen, or has died, ends a port-forward as well.
    unless: {text: '[Cc]onnection refused|is not running|network namespace .* is closed|failed to find sandbox|CrashLoopBackOff'}
    advice: Rerun, and restart the port-forward when it ends.
    examples:
      match: "Handling connection for 8443\nerror: lost connection to pod"
      no_match: "error forwarding port 8443 to pod 9f: connect: connection refused\nerror: lost connection to pod"

  - id: kubelet-tunnel
    summary: The API server could not reach a node for exec, logs or a port-forward
    verdict: flake
    category: network
    match: {text: 'error dialing backend: .*(timeout|timed out|EOF|connection re|No agent available|no route|code 50[0234]|tls: internal error)|proxy error from \S+ while dialing \S+:10250|No SSH tunnels currently open|:10250/\S+: (EOF|.*i/o timeout|No agent available)|error upgrading connection: .*(i/o timeout|: EOF|connection reset)'}
    advice: Rerun.
    examples:
      match:
        - 'Error from server: error dialing backend: dial tcp 10.0.1.8:10250: i/o timeout'
        - 'proxy error from 127.0.0.1:6443 while dialing 10.0.0.4:10250, code 502: 502 Bad Gateway'
      no_match: 'error: unable to upgrade connection: container not found ("cart")'

  - id: ssh-connection-lost
    summary: An SSH session to a test machine was cut
    verdict: flake
    category: network
    match: {text: 'client_loop: send disconnect: (Broken pipe|Connection reset)|packet_write_wait: .*Broken pipe|ssh: handshake failed: (EOF|read tcp .*connection reset)|Connection timed out during banner exchange|Error reading SSH protocol banner'}
    advice: Rerun.
    examples:
      match: 'client_loop: send disconnect: Broken pipe'
      no_match: 'ssh: handshake failed: ssh: unable to authenticate'
