# Platform incidents in a job's evidence. A finding excuses only the failures
# that it is correlated with by symptom, time and object.
rules:
  - id: platform-webhook-outage
    summary: The API server could not reach one of the platform's admission webhooks
    verdict: flake
    category: control-plane
    in: [log, event]
    match:
      text:
        - failed calling webhook
        - 'webhook \\*"[\w.-]*\b(openshift\.io|gke\.io|k8s\.aws|amazonaws\.com|azure\.com|cattle\.io|cert-manager\.io|gatekeeper\.sh|metallb\.io|istio\.io|monitoring\.coreos\.com|kyverno\.svc(-\w+)?|ingress\.kubernetes\.io)\\*"'
        - 'connection refused|no endpoints available|deadline exceeded|i/o timeout|connection reset|no route to host|: EOF'
    # Working clusters drop a single call every few minutes.
    at_least: {count: 3, within: 1m}
    advice: Rerun. If this webhook is what you develop, disable this rule.
    examples:
      match:
        - 'E0302 09:00:04.120031    2101 status_manager.go:900] "Failed to update status for pod" err="Internal error occurred: failed calling webhook \"pod.identity.openshift.io\": failed to call webhook: dial tcp 10.0.4.2:9743: connect: connection refused" pod="shop/cart-0"'
      no_match:
        - 'E0302 09:00:04.120031       1 sync.go:90] failed calling webhook "carts.shop.example": dial tcp 10.0.4.2:443: connect: connection refused'

  - id: image-pull-incident
    summary: A registry's rate limit or outage kept a pod from pulling its image
    verdict: flake
    category: registry
    in: event
    match: &pull
      reason: ^(Failed|ErrImagePull|ImagePullBackOff)$
      message:
        - '(?i)pull'
        - 'toomanyrequests|Too Many Requests|pull QPS exceeded|Internal Server Error|Bad Gateway|Service Unavailable|Gateway Time|TLS handshake timeout|i/o timeout|connection reset|unexpected EOF|server misbehaving'
    unless: &lasting {message: 'not found|manifest unknown|unauthorized|denied|localhost|127\.0\.0\.1'}
    # One failed pull costs ten seconds, and explains no timeout.
    at_least: {count: 3}
    # The kubelet backs off for up to five minutes, but mostly for less.
    explains: {symptoms: timeout, lag: 2m}
    advice: Rerun. Load or mirror the images before the tests start.
    examples:
      match: {reason: Failed, text: 'Failed to pull image "r.example/db:9": 429 Too Many Requests'}
      no_match: {reason: Failed, text: 'Failed to pull image "r.example/db:9": not found'}

  - id: image-pull-stuck
    summary: A pod was still waiting for its image because of a registry's rate limit or outage
    verdict: flake
    category: registry
    in: container
    match: *pull
    unless: *lasting
    explains: {symptoms: timeout}
    advice: Rerun. Load or mirror the images before the tests start.
    examples:
      match: {reason: ErrImagePull, text: 'failed to pull and unpack image "r.example/db:9": 503 Service Unavailable'}
      no_match: {reason: ImagePullBackOff, text: 'Back-off pulling image "r.example/db:9"'}

  - id: etcd-outage
    summary: etcd kept failing the requests of a component
    verdict: flake
    category: control-plane
    in: [log, event]
    match: {text: 'etcdserver: (request timed out|leader changed|no leader)'}
    at_least: {count: 5, within: 1m}
    advice: Rerun. If it recurs, give the control plane a faster disk.
    examples:
      match: 'E0302 09:00:04.120031       1 sync.go:90] "Update failed" err="etcdserver: request timed out" pod="shop/cart-0"'
      no_match: 'E0302 09:00:04.120031       1 sync.go:90] "Update failed" err="etcdserver: request is too large"'

  - id: node-went-down
    summary: A node stopped reporting under its pods
    verdict: flake
    category: node
    in: event
    match: {reason: ^(NodeNotReady|TaintManagerEviction|NodeShutdown)$, message: '^(Node is not ready|Marking for deletion Pod|Pod was .* node (shutdown|is shutting down))'}
    # The node controller waits 40 s or more before it says so.
    explains: {lead: 1m, lag: 2m}
    advice: Rerun. If it recurs, see whether the tests exhaust the node.
    examples:
      match: {reason: NodeNotReady, kind: Pod, text: Node is not ready}
      no_match: {reason: TaintManagerEviction, text: Cancelling deletion of Pod shop/cart-0}

  - id: node-reclaimed
    summary: The cloud took back a spot node
    verdict: flake
    category: cloud
    in: event
    match: {reason: ^(SpotInterrupted|SpotInterruption|PreemptScheduled|TerminatingOnInterruption)$}
    explains: {lag: 5m}
    advice: Rerun.
    examples:
      match: {reason: SpotInterrupted, text: Spot interruption warning was triggered}
      no_match: {reason: SpotRebalanceRecommendation, text: Spot rebalance recommendation was triggered}

  - id: scale-up-failed
    summary: The cloud had no node to give to a waiting pod
    verdict: flake
    category: cloud
    in: event
    match: {reason: ^(FailedScaleUp|ScaleUpFailed|InsufficientCapacityError)$, message: '(?i)out of resources|quota|capacity|exhausted'}
    explains: {symptoms: timeout, lag: 5m}
    advice: Rerun later, or allow more zones and machine types.
    examples:
      match: {reason: FailedScaleUp, text: 'Node scale up in zones north1-a associated with this pod failed: GCE out of resources.'}
      no_match: {reason: NotTriggerScaleUp, text: "pod didn't trigger scale-up: 1 Insufficient memory"}

  - id: volume-attach-stalled
    summary: The cloud did not attach a pod's volume in time
    verdict: flake
    category: cloud
    in: event
    match: {reason: ^FailedAttachVolume$, message: 'DeadlineExceeded|timed out waiting for external-attacher|RequestLimitExceeded|rateLimitExceeded'}
    at_least: {count: 2}
    explains: {symptoms: timeout, lead: 2m}
    advice: Rerun. If the storage driver is what you develop, disable this rule.
    examples:
      match: {reason: FailedAttachVolume, text: 'AttachVolume.Attach failed for volume "pvc-1" : rpc error: code = DeadlineExceeded'}
      no_match: {reason: FailedAttachVolume, text: 'AttachVolume.Attach failed for volume "pvc-1" : volume not found'}
