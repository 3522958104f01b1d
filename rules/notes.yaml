# Problems that the change under test may have caused. They are shown beside the
# failures that they are correlated with, and decide no verdict.
rules:
  - id: probe-timeout-after-ready
    summary: A pod that had been ready stopped answering its probes in time
    verdict: note
    category: overload
    in: event
    match:
      reason: ^Unhealthy$
      message: '^(Readiness|Liveness) probe (failed|errored).*(deadline exceeded|Timeout exceeded|timed out|i/o timeout)'
    after: ready
    before: deletion
    advice: See whether the pod was short of CPU, and whether the change made it slower.
    examples:
      match:
        - {reason: Unhealthy, text: 'Liveness probe failed: Get "http://10.1.0.7:8080/live": context deadline exceeded'}
      no_match:
        - {reason: Unhealthy, text: 'Startup probe failed: Get "http://10.1.0.7:8080/live": context deadline exceeded'}

  - id: pods-overloaded
    summary: Several pods stopped answering their probes in time together
    verdict: note
    category: overload
    in: event
    match:
      reason: ^Unhealthy$
      message: '^(Readiness|Liveness) probe failed.*(deadline exceeded|Timeout exceeded|timed out|i/o timeout)'
    before: deletion
    at_least: {objects: 3, within: 2m}
    advice: Compare the load with a green run's. Either the cluster was busy, or the change made these pods expensive.
    examples:
      match:
        - {reason: Unhealthy, text: 'Readiness probe failed: Get "http://10.1.0.9:15021/ready": net/http: request canceled (Client.Timeout exceeded while awaiting headers)'}
      no_match:
        - {reason: Unhealthy, text: 'Readiness probe failed: HTTP probe failed with statuscode: 500'}

  - id: container-oom-killed
    summary: A container was killed for exceeding its memory limit
    verdict: note
    category: memory
    in: [container, event]
    match: {reason: ^(OOMKilled|OOMKilling|SystemOOM)$}
    advice: Compare its memory use with a green run's before raising the limit.
    examples:
      match: {reason: OOMKilled, exit_code: 137}
      no_match: {reason: Error, exit_code: 137}

  - id: kernel-oom-kill
    summary: The kernel killed a process for lack of memory
    verdict: note
    category: memory
    in: log
    match: {text: 'ut of memory: Kill(ed)? process'}
    advice: See which process it was, and whether the change made it larger.
    examples:
      match: 'Mar 02 09:00:04 node-1 kernel: Memory cgroup out of memory: Killed process 4411 (cartd)'
      no_match: 'Mar 02 09:00:04 node-1 kubelet[811]: Starting OOM watcher'

  - id: out-of-memory
    summary: Something ran out of memory
    verdict: note
    category: memory
    match: {text: 'OOMKilled|OutOfMemoryError|heap out of memory|runtime: out of memory|[Cc]annot allocate memory|CUDA out of memory|\bMemoryError'}
    advice: Compare the memory use with a green run's. Either the machine was busy, or the change needs more.
    examples:
      match: 'FATAL ERROR: Reached heap limit Allocation failed - JavaScript heap out of memory'
      no_match: 'memory: 512Mi'

  - id: process-killed
    summary: A process was killed, often for lack of memory
    verdict: note
    category: memory
    match: {text: 'signal: killed|exit (code|status):? 137\b|\d+ Killed  '}
    advice: Look for an OOM kill or a deadline at the same time.
    examples:
      match: 'compile: signal: killed'
      no_match: 'exit status 1'

  - id: pod-evicted
    summary: A pod was evicted or preempted
    verdict: note
    category: node
    in: [event, container]
    match: {reason: ^(Evicted|Preempted|EvictionThresholdMet)$}
    advice: See which resource ran low, and what was using it.
    examples:
      match: {reason: Evicted, text: 'The node was low on resource: memory.'}
      no_match: {reason: NodeHasSufficientMemory, text: 'Node n1 status is now: NodeHasSufficientMemory'}

  - id: evicted-in-test
    summary: A pod was evicted because its node ran low
    verdict: note
    category: node
    match: {text: 'The node was low on resource|The node had condition: \[\w+Pressure|ephemeral local storage usage exceeds'}
    advice: See which resource ran low, and what was using it.
    examples:
      match: 'pod cart-0 failed: The node was low on resource: ephemeral-storage.'
      no_match: 'kubelet has no disk pressure'

  - id: node-under-pressure
    summary: A node ran low on disk, memory or process ids
    verdict: note
    category: node
    in: event
    match: {reason: ^(NodeHasDiskPressure|NodeHasInsufficient(Memory|PID)|FreeDiskSpaceFailed)$}
    advice: See what was using it.
    examples:
      match: {reason: NodeHasDiskPressure, text: 'Node n1 status is now: NodeHasDiskPressure'}
      no_match: {reason: NodeHasNoDiskPressure, text: 'Node n1 status is now: NodeHasNoDiskPressure'}

  - id: disk-full
    summary: A disk was full
    verdict: note
    category: disk
    in: [failure, log, event]
    match: {text: 'o space left on device|not enough space on the disk|You are running out of disk space|database space exceeded'}
    advice: Free some space before the tests, and see whether the change writes more.
    examples:
      match: 'write /var/lib/store/0001.db: no space left on device'
      no_match: 'write /var/lib/store/0001.db: read-only file system'

  - id: process-limits
    summary: The machine ran out of file descriptors, watches or threads
    verdict: note
    category: machine
    match: {text: '[Tt]oo many open files|limit for number of file watchers reached|unable to create (new )?native thread|failed to create new OS thread'}
    advice: Look for a leak before raising the limit.
    examples:
      match: 'accept tcp [::]:8080: accept4: too many open files'
      no_match: 'open files: 12'

  - id: pod-unschedulable
    summary: A pod found no node with room for it
    verdict: note
    category: overload
    in: event
    match: {reason: ^FailedScheduling$, message: 'Insufficient \S+|Too many pods'}
    explains: {symptoms: timeout, lag: 5m}
    advice: Either the cluster was full, or the change asks for more.
    examples:
      match: {reason: FailedScheduling, text: '0/3 nodes are available: 3 Insufficient cpu.'}
      no_match: {reason: FailedScheduling, text: no nodes available to schedule pods}

  - id: container-crash-loop
    summary: A container kept crashing
    verdict: note
    category: crash
    in: [container, event]
    any:
      - reason: ^CrashLoopBackOff$
      - {reason: ^BackOff$, message: restarting failed container}
    advice: Read the container's previous log.
    examples:
      match: {reason: CrashLoopBackOff, restarts: 4}
      no_match: {in: event, reason: BackOff, text: Back-off pulling image "db:9"}

  - id: liveness-restart
    summary: A container was restarted for failing its liveness probe
    verdict: note
    category: crash
    in: event
    match: {reason: ^Killing$, message: failed liveness probe}
    advice: Read the container's previous log.
    examples:
      match: {reason: Killing, text: 'Container cart failed liveness probe, will be restarted'}
      no_match: {reason: Killing, text: Stopping container cart}

  - id: own-webhook-unreachable
    summary: A webhook could not be reached, which is a bug if it is the product's own
    verdict: note
    category: crash
    match: {text: 'failed calling (admission )?webhook|conversion webhook for .* failed'}
    advice: Read the log of the pod that serves it, and see whether the tests wait until it is ready.
    examples:
      match: 'failed calling webhook "carts.shop.example": no endpoints available for service "hook"'
      no_match: 'admission webhook "carts.shop.example" denied the request'

  - id: etcd-slow-disk
    summary: etcd's disk kept stalling
    verdict: note
    category: overload
    in: log
    match: {text: 'slow fdatasync|leader failed to send out heartbeat on time'}
    at_least: {count: 5, within: 1m}
    advice: Give the control plane a faster disk, or keep etcd in memory in CI.
    examples:
      match: '{"level":"warn","ts":"2026-03-02T09:00:04Z","msg":"slow fdatasync","took":"2.1s"}'
      no_match: '{"level":"info","ts":"2026-03-02T09:00:04Z","msg":"finished scheduled compaction"}'

  - id: data-race
    summary: The race detector or the runtime found unsynchronised access, a bug that shows only sometimes
    verdict: note
    category: crash
    match: {text: 'WARNING: DATA RACE|race detected during execution|fatal error: concurrent map|ThreadSanitizer: data race|ConcurrentModificationException'}
    advice: A rerun may pass, and the race will still be there. See whether the change touches either stack.
    examples:
      match: 'testing.go:1490: race detected during execution of test'
      no_match: 'go test -race ./...'

  - id: transaction-conflict
    summary: A database aborted one of two transactions that ran at once
    verdict: note
    category: crash
    match: {text: '(ERROR: +|pq: |DeadlockDetected\W+|Error: )deadlock detected|could not serialize access due to|Deadlock found when trying to get lock|chosen as the deadlock victim|TransactionRetryWithProtoRefreshError'}
    advice: A rerun may pass. Retry such transactions, and see whether the change takes locks in a new order.
    examples:
      match: 'pq: could not serialize access due to concurrent update'
      no_match: 'fatal error: all goroutines are asleep - deadlock!'

  - id: kind-node-boot
    summary: A kind node's container did not boot in time
    verdict: note
    category: node
    match: {text: 'could not find a (log )?line that matches .*Reached target'}
    advice: Rerun once. If it recurs, check the machine's inotify limits and that the node image suits its cgroups.
    examples:
      match: 'ERROR: failed to create cluster: could not find a log line that matches "Reached target .*Multi-User System.*"'
      no_match: 'ERROR: failed to create cluster: unknown apiVersion'
