# Why an object of a failed test is stuck. These rules see only reasons that were
# still unresolved at the end of the object's recorded life.
rules:
  - id: service-account-missing
    summary: A workload's service account does not exist
    verdict: regression
    category: missing-object
    in: stuck
    match: {message: 'serviceaccount "[^"]+" not found'}
    # The controller manager creates this one, so its absence may be an outage.
    unless: {message: 'serviceaccount "default"'}
    explains: &waiting
      symptoms: [timeout, unavailable, connection]
      failure: '(?i)ready|available|running|pending|schedul|replicas|rollout|\bbound\b|complete|condition'
    advice: Create the account, or correct serviceAccountName.
    examples:
      match: {reason: FailedCreate, text: 'pods "cart-" is forbidden: error looking up service account shop/cart: serviceaccount "cart" not found'}
      no_match: {reason: FailedCreate, text: 'error looking up service account shop/default: serviceaccount "default" not found'}

  - id: class-missing
    summary: A priority, runtime or storage class does not exist
    verdict: regression
    category: missing-object
    in: stuck
    match: {message: 'no PriorityClass with name \S+ was found|(?i:(runtime|storage|device|ingress|gateway)class)(es)?(\.[a-z0-9.]+)? "[^"]+" not found|no runtime for "[^"]+" is configured|no persistent volumes available for this claim and no storage class is set'}
    explains: *waiting
    advice: Create the class, or correct its name in the spec.
    examples:
      match:
        - {reason: FailedCreate, text: 'pods "cart-" is forbidden: no PriorityClass with name urgent was found'}
        - {reason: FailedCreate, text: 'pods "cart-" is forbidden: pod rejected: RuntimeClass "wasm" not found'}
        - {reason: ProvisioningFailed, text: 'storageclass.storage.k8s.io "fast" not found'}
      no_match: {reason: ProvisioningFailed, text: 'failed to provision volume with StorageClass "fast": rpc error: code = DeadlineExceeded'}

  - id: referenced-object-missing
    summary: A secret, config map, key or volume claim that a pod needs does not exist
    verdict: regression
    category: missing-object
    in: stuck
    match: {kind: ^Pod$, message: '(secret|configmap|persistentvolumeclaim)s? "[^"]+" not found|references non-existent (secret|config) key|could not find ResourceClaim|resource claim template "[^"]+".* not found'}
    # Controllers issue certificates and tokens, so their absence may be an outage.
    unless: {message: '(secret|configmap) "[^"]*(cert|tls|-ca\b|-token-)[^"]*" not found'}
    explains: *waiting
    advice: Create the object before the pod, or correct the reference.
    examples:
      match:
        - {kind: Pod, reason: CreateContainerConfigError, text: 'secret "db" not found'}
        - {kind: Pod, reason: FailedScheduling, text: '0/1 nodes are available: persistentvolumeclaim "data" not found.'}
      no_match: {kind: Pod, reason: FailedMount, text: 'MountVolume.SetUp failed for volume "tls" : secret "cart-serving-cert" not found'}

  - id: pod-image-missing
    summary: A pod's image does not exist, or the pod may not pull it
    verdict: regression
    category: missing-object
    in: [stuck, event, container]
    match: {reason: ^(Failed|ErrImagePull|ImagePullBackOff|ErrImageNeverPull|InvalidImageName)$}
    any:
      - message: ['(?i)pull', '(?i): not found|code = NotFound|manifest[ _]unknown|name[ _]unknown|tag \S+ (not found|was deleted)|manifest for \S+ not found|repository does not exist|pull access denied|access to the (requested )?resource is (denied|not authorized)|no match(ing manifest)? for ']
      - reason: ^(ErrImageNeverPull|InvalidImageName)$
    unless: {message: 'toomanyrequests|Too Many Requests|Bad Gateway|Service Unavailable|Gateway Time|timeout|connection reset'}
    explains: *waiting
    advice: Check the image's name and tag, and that the job pushed or loaded it.
    examples:
      match:
        - {reason: Failed, text: 'Failed to pull image "r.example/db:99": r.example/db:99: not found'}
        - {reason: ErrImageNeverPull, text: 'Container image "db:9" is not present with pull policy of Never'}
      no_match: {reason: Failed, text: 'Failed to pull image "r.example/db:9": 503 Service Unavailable'}

  - id: node-selector-unsatisfiable
    summary: No node matches a pod's node selector or affinity
    verdict: regression
    category: scheduling
    in: stuck
    any:
      - message: 'didn.t match (Pod.s node affinity|node selector)|didn.t satisfy plugin\(s\) \[?NodeAffinity|pod affinity terms conflict'
      - reason: ^NoMatchingNode$
    # Each of these shows a node that may match, and is unavailable for another reason.
    unless: {message: 'Insufficient|Too many pods|unschedulable|free ports|node\.kubernetes\.io/|affinity rules|spread constraints'}
    explains: *waiting
    advice: Compare the pod's nodeSelector and affinity with the nodes' labels.
    examples:
      match:
        - {reason: FailedScheduling, text: "0/3 nodes are available: 3 node(s) didn't match Pod's node affinity/selector."}
        - {reason: NoMatchingNode, text: no node has the labels disk=sdd (3 checked)}
      no_match: {reason: FailedScheduling, text: "0/3 nodes are available: 1 Insufficient cpu, 2 node(s) didn't match Pod's node affinity/selector."}

  - id: workload-denied
    summary: Admission control rejects the objects that a workload creates
    verdict: regression
    category: admission
    in: stuck
    match: {message: 'denied (the )?request|unable to validate against any|(maximum|minimum) \S+ usage per \w+ is|max limit to request ratio per|failed quota: \S+ must specify|failed calling webhook.*service "[^"]+" not found|forbidden: User "system:serviceaccount:\S+ cannot '}
    unless: {message: 'deadline exceeded|timed out|i/o timeout|connection refused|has been modified|etcdserver'}
    explains: *waiting
    advice: Change the pod template to satisfy the policy that the message names.
    examples:
      match:
        - {reason: FailedCreate, text: 'pods "cart-x" is forbidden: maximum memory usage per Container is 1Gi, but limit is 2Gi'}
        - {reason: FailedCreate, text: "pods \"cart-x\" is forbidden: ValidatingAdmissionPolicy 'tags' with binding 'tags' denied request: no latest tag"}
      no_match: {reason: FailedCreate, text: 'admission webhook "carts.shop.example" denied the request: listing pods: context deadline exceeded'}

  - id: quota-too-small
    summary: A single pod exceeds its namespace's quota
    verdict: regression
    category: admission
    in: stuck
    match: {message: 'exceeded quota: .* used: ([^=\s]+=0,)+ limited: '}
    explains: *waiting
    advice: Lower the pod's requests, or raise the quota.
    examples:
      match: {reason: FailedCreate, text: 'exceeded quota: small, requested: requests.cpu=2, used: requests.cpu=0, limited: requests.cpu=1'}
      no_match: {reason: FailedCreate, text: 'exceeded quota: small, requested: pods=1, used: pods=4, limited: pods=4'}

  - id: pods-refused
    summary: A workload's pods are rejected or cannot start as they are defined
    verdict: regression
    category: admission
    in: [stuck, event, container]
    match:
      reason: '^(Failed|FailedCreate|FailedMount|InspectFailed|Error|StartError|RunContainerError|CreateContainer(Config)?Error)$'
      message: 'is invalid: .*(Required value|Invalid value|Unsupported value|Forbidden|Duplicate value|Too long|Too many|Not found)|has runAsNonRoot and image|executable file not found|exec format error|exec: "[^"]+": (stat \S+ no such file|permission denied)|invalid reference format|hostPath type check failed|violates PodSecurity|couldn.t find key \S+ in '
    unless: {message: 'is already allocated|metadata\.(resourceVersion|uid): Invalid'}
    explains: *waiting
    advice: Correct the field or command that the message names.
    examples:
      match:
        - {reason: StartError, text: 'exec: "cartd": executable file not found in $PATH'}
        - {reason: FailedCreate, text: 'pods "cart-x" is forbidden: violates PodSecurity "restricted:latest": runAsNonRoot != true'}
      no_match: {reason: FailedCreate, text: 'Service "cart" is invalid: spec.ports[0].nodePort: Invalid value: 30080: provided port is already allocated'}

  - id: container-argument-invalid
    summary: A container exits because of an invalid command-line argument
    verdict: regression
    category: crash
    in: [stuck, log]
    match:
      kind: ^Pod$
      text: 'flag provided but not defined: |unknown (shorthand )?flag: |error: unrecognized arguments: |unrecognized option |Error: No such option|Error: unknown command |error: unexpected argument |required flag\(s\) |the following arguments are required: | for flag -\S+ parse error'
    explains: *waiting
    advice: Compare the container's args with the flags of the image that it runs.
    examples:
      match:
        - {kind: Pod, text: 'terminated: Error, exit code 2: flag provided but not defined: -prot'}
        - {in: log, file: pods/shop_cart-0_api_0.log, text: 'Error: unknown flag: --prot'}
      no_match: {kind: Pod, text: 'terminated: Error, exit code 1: dial tcp 10.96.0.9:5432: connection refused'}

  - id: resource-spec-rejected
    summary: A controller rejects the spec of a resource
    verdict: regression
    category: validation
    in: stuck
    match: {reason: '^(Invalid(Spec|Config|Configuration|Parameters?|Arguments?|Resource|Value)|(Spec|Config|Configuration)Invalid|Validation(Failed|Error)|UnsupportedValue)$'}
    unless: {message: 'deadline exceeded|timed out|i/o timeout|connection re|has been modified|etcdserver'}
    explains: *waiting
    advice: Read the resource's conditions, and correct its spec or the controller's validation.
    examples:
      match: {reason: InvalidSpec, text: spec.size must be positive}
      no_match: {reason: InvalidDiskCapacity, text: invalid capacity 0 on image filesystem}

  - id: node-unreachable
    summary: The node of the test's pod stopped reporting
    verdict: flake
    category: node
    in: stuck
    match: {kind: ^Node$, message: 'Kubelet stopped posting node status|node is shutting down'}
    # The node controller reports it 40 s or more after the last heartbeat.
    explains: {lead: 1m}
    advice: Rerun. If it recurs, check whether the tests exhaust the node.
    examples:
      match: {kind: Node, reason: NodeStatusUnknown, text: Kubelet stopped posting node status.}
      no_match: {kind: Node, reason: KubeletNotReady, text: 'container runtime network not ready: NetworkPluginNotReady'}

  - id: resource-reports-error
    summary: A resource's status reports an error
    verdict: note
    category: crash
    in: stuck
    match: {type: '^(Ready|Available|Succeeded|Programmed|Accepted|ResolvedRefs|Synced|Stalled|Degraded|Failed)$', reason: 'Fail|Error|Invalid|NotFound|Missing|Unsupported|Forbidden|Denied|Conflict|BackoffLimitExceeded'}
    advice: Read the resource's conditions and its controller's log.
    examples:
      match: {type: Ready, reason: ReconcileError, text: 'creating deployment: unknown runtime'}
      no_match: {type: Ready, reason: Progressing, text: waiting for 1 pod}
