# Clouds and pools that had nothing to give for the moment.
rules:
  - id: cloud-capacity
    summary: The cloud had no capacity for the machines requested
    verdict: flake
    category: cloud
    match: {text: 'ZONE_RESOURCE_POOL_EXHAUSTED|does not have enough\s+resources available to fulfill|GCE_STOCKOUT|Insufficient(Instance|Host)?Capacity|do not have sufficient \S+ capacity|UnfulfillableCapacity|no Spot capacity available|(Zonal|Overconstrained\w*)AllocationFailed|AllocationFailed\W+(Message\W+)?Allocation failed|OverconstrainedAllocationRequest|AKSCapacity|Capacity Restrictions|Out of host capacity|No valid host was found|OUT_OF_CAPACITY|capacity-not-available|Insufficient capacity\.|unable to (allocate|provision) .*insufficient capacity|VM instance .*is currently unavailable in the \S+ zone'}
    advice: Rerun later, or allow more zones and machine types.
    examples:
      match:
        - 'api error InsufficientInstanceCapacity: We currently do not have sufficient m6i.large capacity in the Availability Zone'
        - "The zone 'zones/north1-b' does not have enough\n  resources available to fulfill the request."
      no_match: 'api error InvalidParameterValue: Invalid value for InstanceType'

  - id: cloud-quota
    summary: The cloud account was at its quota
    verdict: flake
    category: cloud
    match: {text: 'Quota \W{1,2}[A-Z_0-9]+\W{1,2} exceeded|QUOTA_EXCEEDED|Insufficient (regional|project) quota|(Vcpu|Vpc|Address|Instance|NatGateway|InternetGateway|Volume|VpcEndpoint)LimitExceeded|MaxSpotInstanceCountExceeded|TooMany(Buckets|LoadBalancers)|exceeding (approved [\w ]+ quota|quota limits of Core)|PublicIPCountLimitReached|Quota exceeded for (cores|instances|ram|resources)|ErrCode_InsufficientVCPUQuota|[Cc]ode\W{1,3}QuotaExceeded|maximum number of (VPCs|addresses|internet gateways) has been reached|more vCPU capacity than your current|Cannot exceed quota for (Roles|Users|InstanceProfiles)PerAccount|quotaExceeded|(creating this \w+ will )?exceed your (droplet|volume) limit|resource_limit_exceeded|must request an increase of your .* quota'}
    unless: {text: 'Limit: 0(\.0)?\b[^.]|Current Limit: 0\b|vCPU limit of 0\b'}
    advice: Rerun when fewer jobs are running, and look for leaked resources.
    examples:
      match:
        - "googleapi: Error 403: Quota 'IN_USE_ADDRESSES' exceeded.  Limit: 69.0 in region north1."
        - 'creating this droplet will exceed your droplet limit'
      no_match: ["Quota 'GPUS_ALL_REGIONS' exceeded.  Limit: 0.0 globally.", 'pods "cart" is forbidden: exceeded quota: compute']

  - id: cloud-throttled
    summary: A cloud API throttled the job
    verdict: flake
    category: cloud
    match: {text: 'RequestLimitExceeded|Throttling(Exception)?\)?: Rate exceeded|\(Throttling(Exception)?\) when calling|SlowDown\W.*reduce your request rate|googleapi: Error (403|429).*([Rr]ateLimitExceeded|Rate Limit Exceeded|per minute)|(Subscription|Tenant|Resource\w*)RequestsThrottled|Quota exceeded for quota (metric|group) .*per (minute|100 seconds)'}
    advice: Rerun later.
    examples:
      match: 'operation error EC2: DescribeSubnets, api error RequestLimitExceeded: Request limit exceeded.'
      no_match: 'operation error EC2: DescribeSubnets, api error UnauthorizedOperation'

  - id: cloud-server-error
    summary: A cloud API answered with a server error
    verdict: flake
    category: cloud
    match: {text: 'googleapi: (Error|got HTTP response code) 50[0234]|An error occurred \((InternalError|InternalFailure|ServiceUnavailable|50[03])\) when calling|api error (InternalError|InternalFailure|ServiceUnavailable)|ERROR: \(gcloud\.\S+ .*(code=50[0234]|HTTPError 50[0234]|Internal error)|ERROR: \((InternalOperationError|InternalExecutionError|InternalServerError|ServiceUnavailable|GatewayTimeout|RetryableError)\)|Code="(RetryableError|InternalExecutionError|InternalOperationError)"|Internal error\. Please try again or contact Google|Could not fetch resource:\s+- (The service is currently unavailable|Internal error)'}
    unless: {text: 'not (yet )?(been )?implemented|localstack|moto[/.]'}
    advice: Rerun.
    examples:
      match:
        - 'creating bucket: googleapi: Error 503: Backend Error, backendError'
        - "Could not fetch resource:\n - The service is currently unavailable."
      no_match:
        - 'creating bucket: googleapi: Error 400: Invalid bucket name'
        - 'An error occurred (InternalFailure) when calling the Tag operation: API action not yet implemented'

  - id: machine-preempted
    summary: The cloud took back a spot machine
    verdict: flake
    category: cloud
    match: {text: '(?i)instance (\S+ )?(was|has been) preempted|compute\.instances\.preempted|Server\.SpotInstanceTermination|spot (instance )?(interruption|termination) (notice|warning) (was )?received|instance-terminated-no-capacity|OperationPreempted|Preempted by (a )?pod \S+ on node'}
    advice: Rerun.
    examples:
      match: 'Instance ci-worker-4 was preempted.'
      no_match: 'preemption: 0/3 nodes are available: 3 No preemption victims found'

  - id: lease-unavailable
    summary: The job could not lease a cloud account or cluster from its pool
    verdict: flake
    category: cloud
    match: {text: '(?i)boskos failed to acquire|(failed|timed out trying|unable) to (acquire|get) (a )?boskos|failed acquiring boskos|boskos (does not have a|had no) (free|available)|(acquir\w+|checkout|get) .*(from|with) boskos.*(resources? not found|deadline exceeded)|failed to acquire (a )?lease|failed to (wait for the created|acquire) cluster claim|reason .?[\w:]*(acquiring_lease|acquiring_cluster_claim)|failed to get a \W?[\w-]+\W? from boskos|//boskos[\w.-]*\.svc\S* .*(timeout|timed out|connection re)'}
    unless: {text: 'resource type (\S+ )?(not found|does not exist)|Unauthorized'}
    advice: Rerun when the pool has room.
    examples:
      match:
        - 'step e2e failed: failed to acquire lease for "aws-quota-slice": resources not found'
        - 'Post "http://boskos.test-pods.svc.cluster.local/acquire": dial tcp 10.96.0.9:80: i/o timeout'
      no_match: 'failed to acquire lease for "awz-quota-slice": resource type not found'

  - id: cloud-operation-in-progress
    summary: Another operation on the same cloud resource was still running
    verdict: flake
    category: cloud
    match: {text: 'AnotherOperationInProgress|is running incompatible operation|CLUSTER_ALREADY_HAS_OPERATION|resourceNotReady|conflicting conditional operation is currently in progress|There were concurrent policy changes'}
    advice: Rerun.
    examples:
      match: 'Code="AnotherOperationInProgress" Message="Another operation on this or dependent resource is in progress."'
      no_match: 'Code="OperationNotAllowed" Message="The size is not supported."'
