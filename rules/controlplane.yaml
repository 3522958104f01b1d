# Transient errors of etcd and the API server in a failure's text.
rules:
  - id: etcd-timeout
    summary: etcd did not answer the API server in time
    verdict: flake
    category: control-plane
    match: {text: 'etcdserver: (request timed out|too many requests|server stopped)|etcd cluster is unavailable or misconfigured|All the given peers are not reachable'}
    advice: Rerun. If it recurs, give the control plane a faster disk.
    examples:
      match:
        - 'Error from server: etcdserver: request timed out'
        - "Expected success, but got an error:\n    <*errors.StatusError>: etcdserver: request timed out"
      no_match: 'etcdserver: request is too large'

  - id: etcd-leader-change
    summary: etcd was electing a new leader
    verdict: flake
    category: control-plane
    match: {text: 'etcdserver: (leader changed|no leader|not leader)|etcd member \S+ has no leader'}
    advice: Rerun.
    examples:
      match:
        - 'rpc error: code = Unavailable desc = etcdserver: leader changed'
        - 'client: etcd member https://10.0.0.2:2379 has no leader'
      no_match: 'etcdserver: user name is empty'

  - id: apiserver-timeout
    summary: The API server could not finish a request in time
    verdict: flake
    category: control-plane
    match: {text: 'unable to return a response in the time allotted|Timeout: request did not complete within|could not be completed at this time, please try again|resource quota evaluat(ion|es) time(d )?out|Timeout: Too large resource version'}
    unless: {text: 'failed calling (admission )?webhook'}
    advice: Rerun.
    examples:
      match: 'Error from server (Timeout): the server was unable to return a response in the time allotted, but may still be processing the request'
      no_match: 'error: timed out waiting for the condition on pods/cart-0'

  - id: apiserver-overloaded
    summary: The API server was shedding load
    verdict: flake
    category: control-plane
    match: {text: 'the server has received too many requests and has asked us to try again|Error from server \(TooManyRequests\): Too many requests|storage is \(re\)initializing'}
    advice: Rerun.
    examples:
      match:
        - 'the server has received too many requests and has asked us to try again later (get pods)'
        - 'Error from server (TooManyRequests): Too many requests, please try again later.'
      no_match: 'client rate limiter Wait returned an error: context deadline exceeded'

  - id: apiserver-restarting
    summary: The API server was shutting down or starting
    verdict: flake
    category: control-plane
    any:
      - text: 'apiserver is shutting down|apiserver not ready|is forbidden: (not yet ready to handle request|caches not synchronized|status unknown for quota)|request has been made before all known HTTP paths have been installed'
      # For any other group this is an aggregated server, which may be the product.
      - text: 'currently unable to handle the request \(\w+ (pods|nodes|namespaces|services|secrets|configmaps|serviceaccounts|[\w.]+\.(apps|batch|openshift\.io))[ )]'
    advice: Rerun.
    examples:
      match:
        - 'the server is currently unable to handle the request (get deployments.apps cart)'
        - 'pods "probe" is forbidden: not yet ready to handle request'
      no_match: 'the server is currently unable to handle the request (get carts.shop.example)'

  - id: apiserver-connection-cut
    summary: The connection to the API server timed out or was cut
    verdict: flake
    category: control-plane
    any:
      - text: 'Unable to connect to the server: .*(handshake timeout|i/o timeout|EOF|connection reset|connection timed out|connection lost|Service Unavailable|Bad Gateway)'
      - text: 'https://\S+(/api/v1/(namespaces|nodes|pods)|/apis/[\w.]+/v\d)\S* .*(handshake timeout|connection reset by peer|unexpected EOF|: EOF|connection timed out|INTERNAL_ERROR|write: broken pipe|server closed idle connection|use of closed network connection|dial tcp \S+ i/o timeout)'
      - text: 'Kubernetes cluster unreachable: .*(handshake timeout|EOF|connection reset)'
    unless: {text: '/proxy/|failed calling|http://localhost:8080/'}
    advice: Rerun.
    examples:
      match:
        - 'Unable to connect to the server: unexpected EOF'
        - 'Get "https://127.0.0.1:39101/api/v1/namespaces/shop/pods": read tcp 127.0.0.1:5100->127.0.0.1:39101: read: connection reset by peer'
        - 'Put "https://10.0.0.1:6443/api/v1/namespaces/shop": http: server closed idle connection'
      no_match:
        - 'The connection to the server localhost:8080 was refused - did you specify the right host or port?'
        - 'Error: Kubernetes cluster unreachable: Get "http://localhost:8080/version": EOF'

  - id: apiserver-internal-error
    summary: The API server failed on a request for one of its own kinds
    verdict: flake
    category: control-plane
    match: {text: 'an error on the server .*has prevented the request from succeeding \((get|post|put|patch|delete) (nodes|namespaces|secrets|configmaps|serviceaccounts|\w+\.(apps|batch|extensions))[ )]'}
    # What it proxies, and what a webhook answers, may be the product's.
    unless: {text: 'proxy|webhook'}
    advice: Rerun.
    examples:
      match: 'an error on the server ("") has prevented the request from succeeding (get namespaces e2e)'
      no_match: 'an error on the server ("unknown") has prevented the request from succeeding (get services cart:80)'

  - id: apiserver-lost-etcd
    summary: The API server lost its connection to etcd
    verdict: flake
    category: control-plane
    match: {text: '(Error from server|Internal error occurred|StatusError).*rpc error: code = Unavailable desc = (transport is closing|error reading from server|keepalive ping failed)'}
    advice: Rerun.
    examples:
      match: 'Error from server: rpc error: code = Unavailable desc = transport is closing'
      no_match: 'cart.Add: rpc error: code = Unavailable desc = transport is closing'

  - id: update-conflict
    summary: The test lost a race with a controller to update an object
    verdict: flake
    category: control-plane
    match: {text: 'the object has been modified; please apply your changes'}
    advice: Rerun. Wrap the update in a retry on conflict, or patch the object.
    examples:
      match: 'Operation cannot be fulfilled on deployments.apps "cart": the object has been modified; please apply your changes to the latest version and try again'
      no_match:
        - 'Operation cannot be fulfilled on pods "cart": object was modified'
        - "reconcile: the object has been modified; please apply your changes to the latest version\nExpected\n    <int>: 2\nto equal\n    <int>: 3"

  - id: watch-expired
    summary: A watch fell too far behind the API server
    verdict: flake
    category: control-plane
    match: {text: '(Gone|Expired|Exception|StatusError).*too old resource version'}
    advice: Rerun, and list again when a watch expires.
    examples:
      match: 'kubernetes.client.exceptions.ApiException: (410) Reason: Expired: too old resource version: 812 (990)'
      no_match: 'W0302 reflector.go:302] watch of *v1.Pod ended with: too old resource version: 812 (990)'

  - id: namespace-still-terminating
    summary: Something was created while its predecessor was still being deleted
    verdict: flake
    category: control-plane
    match: {text: 'object is being deleted: \S+ \\*"[^"]+" already exists|not allowed while custom resource definition is terminating'}
    advice: Rerun. Give each test its own names, or wait for deletion.
    examples:
      match: 'object is being deleted: namespaces "e2e" already exists'
      no_match: 'namespaces "e2e" already exists'

  - id: default-account-not-yet
    summary: A pod was created before its new namespace had a default service account
    verdict: flake
    category: control-plane
    match: {text: 'serviceaccount \\*"default\\*" not found|[Nn]o API token found for service account (\\*"|\S+/)default'}
    advice: Rerun, and wait for the account after creating a namespace.
    examples:
      match:
        - 'pods "probe" is forbidden: error looking up service account e2e/default: serviceaccount "default" not found'
        - 'pods "probe" is forbidden: no API token found for service account e2e/default, retry after the token is automatically created'
      no_match: 'pods "probe" is forbidden: error looking up service account e2e/cart: serviceaccount "cart" not found'

  - id: lease-lost-in-test
    summary: A controller could not renew its leader lease in time
    verdict: flake
    category: control-plane
    match:
      text: ['leader ?election lost', '(?i)(failed to renew lease|retrieving (resource|lease) lock|failed to update lock).*(deadline exceeded|timed out|timeout)']
    advice: Rerun. If it recurs, lengthen the lease in CI.
    examples:
      match: "failed to renew lease shop/manager: context deadline exceeded\nproblem running manager: leader election lost"
      no_match: 'error received after stop sequence was engaged: leader election lost'

  - id: platform-webhook-unreachable
    summary: The API server could not reach one of the platform's admission webhooks
    verdict: flake
    category: control-plane
    match: {text: 'failed calling (admission )?webhook \\*"[\w.-]*\b(openshift\.io|gke\.io|k8s\.aws|amazonaws\.com|azure\.com|cattle\.io|cert-manager\.io|gatekeeper\.sh|metallb\.io|istio\.io|monitoring\.coreos\.com|kyverno\.svc(-\w+)?|ingress\.kubernetes\.io)\\*".*(connection refused|no endpoints available|deadline exceeded|i/o timeout|handshake timeout|Timeout exceeded|connection reset|no route to host|: EOF|unable to handle the request)'}
    advice: Rerun, and wait for the webhook after installing it. If it is what you develop, disable this rule.
    examples:
      match:
        - 'failed calling webhook "webhook.cert-manager.io": Post "https://hook.certs.svc:443/mutate": dial tcp 10.96.0.8:443: connect: connection refused'
        - 'failed calling webhook "mutate.kyverno.svc-fail": no endpoints available for service "kyverno-svc"'
      no_match: 'failed calling webhook "carts.shop.example": Post "https://hook.shop.svc:443/mutate": dial tcp 10.96.0.8:443: connect: connection refused'

  - id: metrics-api-unavailable
    summary: Discovery failed because the cluster's metrics server was not answering
    verdict: flake
    category: control-plane
    match: {text: 'unable to retrieve the complete list of server APIs: (metrics\.k8s\.io|[\w.]+\.openshift\.io)/\w+: (the server is currently unable|stale GroupVersion)'}
    advice: Rerun.
    examples:
      match: 'Error: unable to retrieve the complete list of server APIs: metrics.k8s.io/v1beta1: the server is currently unable to handle the request'
      no_match: 'Error: unable to retrieve the complete list of server APIs: shop.example/v1: the server is currently unable to handle the request'
