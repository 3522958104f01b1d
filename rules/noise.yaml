# What healthy clusters print at boot, start-up and teardown. A record that is
# noise is hidden from every other rule, so each of these is narrow.
rules:
  - id: startup-probe
    summary: A startup probe failed while its container was starting
    verdict: noise
    category: start-up
    in: event
    match: {reason: ^(Unhealthy|ProbeError)$, message: ^Startup probe}
    examples:
      match:
        - {reason: Unhealthy, text: 'Startup probe failed: dial tcp 10.1.0.7:8080: connect: connection refused'}
      no_match:
        - {reason: Unhealthy, text: 'Liveness probe failed: dial tcp 10.1.0.7:8080: connect: connection refused'}

  - id: readiness-not-yet
    summary: A readiness probe found its container not listening yet, or no longer
    verdict: noise
    category: start-up
    in: event
    match:
      reason: ^(Unhealthy|ProbeError)$
      message: '^Readiness probe .*(connection refused|connection reset|statuscode: 50[03]|NOT_SERVING)'
    examples:
      match:
        - {reason: Unhealthy, text: 'Readiness probe failed: HTTP probe failed with statuscode: 503'}
      no_match:
        - {reason: Unhealthy, text: 'Readiness probe failed: context deadline exceeded'}

  - id: probe-during-teardown
    summary: A probe failed on a pod that was being deleted
    verdict: noise
    category: teardown
    in: event
    match: {reason: ^(Unhealthy|ProbeError)$}
    after: deletion
    examples:
      match:
        - {reason: Unhealthy, text: 'Readiness probe failed: context deadline exceeded'}
      no_match:
        - {reason: Killing, text: Stopping container cart}

  - id: autoscaler-without-metrics
    summary: An autoscaler had no metrics yet for new pods
    verdict: noise
    category: start-up
    in: event
    match: {reason: '^(FailedGet(Container)?ResourceMetric|FailedComputeMetricsReplicas)$'}
    unless: {message: missing request for}
    examples:
      match:
        - {reason: FailedGetResourceMetric, text: 'failed to get cpu utilization: no metrics returned from resource metrics API'}
      no_match:
        - {reason: FailedGetResourceMetric, text: 'failed to get cpu utilization: missing request for cpu'}

  - id: retried-update-conflict
    summary: A controller lost a race to update an object, which it then retries
    verdict: noise
    category: routine
    in: event
    match: {message: the object has been modified}
    examples:
      match:
        - {reason: UpdateFailed, text: 'Operation cannot be fulfilled on carts.shop.example "c1": the object has been modified; please apply your changes to the latest version and try again'}
      no_match:
        - {reason: UpdateFailed, text: 'carts.shop.example "c1" is invalid'}

  - id: mount-before-certificate
    summary: A pod was created just before the certificate that it mounts
    verdict: noise
    category: start-up
    in: event
    match:
      reason: ^FailedMount$
      message: '(secret|configmap) "[^"]*(cert|tls|-ca\b)[^"]*" not (found|registered)|failed to sync (secret|configmap) cache'
    examples:
      match:
        - {reason: FailedMount, text: 'MountVolume.SetUp failed for volume "tls" : secret "cart-serving-cert" not found'}
      no_match:
        - {reason: FailedMount, text: 'MountVolume.SetUp failed for volume "db" : secret "cart-password" not found'}

  - id: pod-before-service-account
    summary: A pod was requested just before its service account existed
    verdict: noise
    category: start-up
    in: event
    match: {reason: ^FailedCreate$, message: error looking up service account}
    examples:
      match:
        - {reason: FailedCreate, text: 'Error creating: pods "cart-" is forbidden: error looking up service account shop/cart: serviceaccount "cart" not found'}
      no_match:
        - {reason: FailedCreate, text: 'Error creating: pods "cart-" is forbidden: exceeded quota: pods'}

  - id: cluster-without-nodes
    summary: A new cluster had no ready node yet
    verdict: noise
    category: boot
    in: event
    match:
      message: 'no nodes available to schedule pods|no available nodes for LoadBalancer|nodes are available: \d+ node\(s\) had (untolerated )?taint \{node\.(kubernetes\.io/not-ready|cloudprovider\.kubernetes\.io/uninitialized)'
    examples:
      match:
        - {reason: FailedScheduling, text: '0/1 nodes are available: 1 node(s) had untolerated taint {node.kubernetes.io/not-ready: }.'}
      no_match:
        - {reason: FailedScheduling, text: '0/3 nodes are available: 3 Insufficient memory.'}

  - id: operator-installing
    summary: The Operator Lifecycle Manager was part of the way through an installation
    verdict: noise
    category: boot
    in: event
    match: {reason: ^(NeedsReinstall|ComponentUnhealthy|RequirementsUnknown|RequirementsNotMet|InstallWaiting)$}
    examples:
      match:
        - {reason: RequirementsNotMet, text: "one or more requirements couldn't be found"}
      no_match:
        - {reason: InstallCheckFailed, text: install timeout}

  - id: network-plugin-starting
    summary: A new node's network plugin was not running yet
    verdict: noise
    category: boot
    in: event
    match: {message: 'NetworkPluginNotReady|cni (plugin not initialized|config uninitialized)|still waiting for readinessindicatorfile|/run/flannel/subnet\.env: no such file'}
    examples:
      match: {reason: NetworkNotReady, text: 'network is not ready: NetworkReady=false reason:NetworkPluginNotReady'}
      no_match: {reason: FailedCreatePodSandBox, text: failed to assign an IP address to container}

  - id: image-filesystem-unmeasured
    summary: A new kubelet had not measured its image store yet
    verdict: noise
    category: boot
    in: event
    match: {reason: ^InvalidDiskCapacity$}
    examples:
      match: {reason: InvalidDiskCapacity, text: invalid capacity 0 on image filesystem}
      no_match: {reason: FreeDiskSpaceFailed, text: failed to garbage collect required amount of images}

  - id: volume-being-provisioned
    summary: A pod waited for its volume to be created
    verdict: noise
    category: start-up
    in: event
    match: {reason: ^FailedScheduling$, message: 'unbound immediate PersistentVolumeClaims|waiting for ephemeral volume controller'}
    examples:
      match: {reason: FailedScheduling, text: '0/3 nodes are available: pod has unbound immediate PersistentVolumeClaims.'}
      no_match: {reason: FailedScheduling, text: '0/3 nodes are available: 3 Insufficient cpu.'}

  - id: namespace-terminating
    summary: A controller tried to create something in a namespace that was being deleted
    verdict: noise
    category: teardown
    in: event
    match: {message: because it is being terminated}
    examples:
      match: {reason: FailedCreate, text: 'pods "cart-" is forbidden: unable to create new content in namespace e2e because it is being terminated'}
      no_match: {reason: FailedCreate, text: 'pods "cart-" is forbidden: exceeded quota: pods'}

  - id: endpoints-out-of-date
    summary: The endpoint controller raced with pods that came or went
    verdict: noise
    category: routine
    in: event
    match: {reason: '^FailedTo(Update|Create|Delete)Endpoint(Slices)?$', message: 'not found|already exists|out of date|Precondition failed'}
    examples:
      match: {reason: FailedToUpdateEndpointSlices, text: 'Error updating Endpoint Slices for Service shop/cart: node "n1" not found'}
      no_match: {reason: FailedToUpdateEndpoint, text: 'Failed to update endpoint shop/cart: etcdserver: request timed out'}

  - id: sandbox-of-deleted-pod
    summary: A pod was deleted while its sandbox was being set up
    verdict: noise
    category: teardown
    in: event
    match: {reason: ^FailedCreatePodSandBox$, message: 'pod (was already )?deleted|pods "[^"]+" not found|canceled old pod sandbox'}
    examples:
      match: {reason: FailedCreatePodSandBox, text: 'error adding pod shop_cart to CNI network: pods "cart" not found'}
      no_match: {reason: FailedCreatePodSandBox, text: 'error adding pod shop_cart to CNI network: timed out waiting for annotations'}

  - id: client-throttling
    summary: A Kubernetes client slowed itself down, or renewed a watch
    verdict: noise
    category: routine
    match: {text: 'due to client-side throttling|Throttling request took|\] .*watch of \S+ ended with'}
    examples:
      match: 'W0302 09:00:04.120031 1 reflector.go:470] watch of *v1.Pod ended with: http2: client connection lost'
      no_match: 'Get "https://10.0.0.1/api/v1/pods": http2: client connection lost'

  - id: cache-step-warning
    summary: A cache step failed without failing the job
    verdict: noise
    category: routine
    match: {text: '(##\[warning\]|^Warning: )(Failed to (restore|save|download action)|Cache service responded|Back off [\d.]+ seconds)'}
    examples:
      match: '##[warning]Failed to restore: Cache service responded with 503'
      no_match: '##[error]Failed to restore: Cache service responded with 503'

  - id: reconciler-error-logged
    summary: A controller under test logged a conflict that it then retries
    verdict: noise
    category: routine
    match: {text: '(Reconciler error|[Ee]rror syncing|[Rr]equeu|"level":"(info|debug|error)"|\t(INFO|DEBUG|ERROR)\t|level=(info|debug|warn)|Warning +\w+ +).*the object has been modified'}
    examples:
      match: "2026-03-02T09:00:04Z\tERROR\tReconciler error\t{\"error\": \"the object has been modified; please apply your changes\"}"
      no_match: 'updating cart: the object has been modified; please apply your changes'
