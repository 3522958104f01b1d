# Outages of cluster components. An outage lasts until its component is seen
# again, and excuses the tests whose objects were waiting for that component.
rules:
  - id: scheduler-lost-lease
    summary: The scheduler lost its leader lease and exited
    verdict: flake
    category: control-plane
    in: log
    match: &lease-lost {text: '[Ll]eader ?election lost'}
    any: [{file: kube-scheduler}, {component: kube-scheduler}]
    # A controller that is told to stop releases its lease with the same message.
    unless: &stopped
      - text: after stop sequence was engaged
      - level: ^(warning|info|debug)$
    outage: &scheduler-outage {component: kube-scheduler, kinds: Pod, until: lease-acquired}
    explains: &lease-span {lead: 30s, lag: 2m}
    advice: &lease-advice Rerun. If it recurs, check the API server's latency, or lengthen the lease in CI.
    examples:
      match: {file: kube-scheduler.log, text: 'E0302 09:00:04.120031       1 server.go:309] "Leaderelection lost"'}
      no_match: {file: kube-scheduler.log, text: 'I0302 09:00:04.120031       1 server.go:305] "Requested to terminate, exiting"'}

  - id: controller-manager-lost-lease
    summary: The controller manager lost its leader lease and exited
    verdict: flake
    category: control-plane
    in: log
    match: *lease-lost
    any: [{file: kube-controller-manager}, {component: kube-controller-manager}]
    unless: *stopped
    outage: &controller-manager-outage
      component: kube-controller-manager
      kinds: [Deployment, ReplicaSet, StatefulSet, DaemonSet, Job, ReplicationController, PersistentVolumeClaim]
      until: lease-acquired
    explains: *lease-span
    advice: *lease-advice
    examples:
      match: {file: kube-controller-manager.log, text: 'E0302 09:00:04.120031       1 controllermanager.go:313] "leaderelection lost"'}
      no_match: {file: manager.log, text: 'E0302 09:00:04.120031       1 main.go:90] "leaderelection lost"'}

  - id: controller-lost-lease
    summary: A controller lost its leader lease and exited
    verdict: flake
    category: control-plane
    in: log
    match: *lease-lost
    unless:
      - text: after stop sequence was engaged
      - level: ^(warning|info|debug)$
      - file: kube-(scheduler|controller-manager)
      - component: kube-(scheduler|controller-manager)
    outage: {until: lease-acquired}
    explains: *lease-span
    advice: *lease-advice
    examples:
      match:
        - '{"level":"error","ts":"2026-03-02T09:00:04Z","logger":"setup","msg":"problem running manager","error":"leader election lost"}'
        - 'F0302 09:00:04.120031       1 server.go:205] leaderelection lost'
      no_match:
        - 'W0302 09:00:04.120031       1 leaderelection.go:75] leader election lost'
        - '{"level":"error","msg":"error received after stop sequence was engaged","error":"leader election lost"}'

  - id: scheduler-exited
    summary: The scheduler's container exited
    verdict: flake
    category: control-plane
    in: container
    match: {container: ^kube-scheduler$, type: ^terminated$}
    unless: {exit_code: 0}
    outage: *scheduler-outage
    advice: Rerun. If the scheduler is what you develop, disable this rule.
    examples:
      match: {container: kube-scheduler, type: terminated, exit_code: 137}
      no_match: {container: kube-scheduler, type: running}

  - id: controller-manager-exited
    summary: The controller manager's container exited
    verdict: flake
    category: control-plane
    in: container
    match: {container: ^kube-controller-manager$, type: ^terminated$}
    unless: {exit_code: 0}
    outage: *controller-manager-outage
    advice: Rerun. If the controller manager is what you develop, disable this rule.
    examples:
      match: {container: kube-controller-manager, type: terminated, exit_code: 1}
      no_match: {container: manager, type: terminated, exit_code: 1}

  - id: lease-acquired
    summary: A controller became the leader
    verdict: noise
    category: start-up
    in: [log, event]
    match: {text: '[Ss]uccessfully acquired lease|LeaderElection \S+ \S+ became leader'}
    examples:
      match:
        - 'I0302 09:00:04.120031       1 leaderelection.go:271] successfully acquired lease kube-system/kube-scheduler'
        - {in: event, type: Normal, reason: LeaderElection, namespace: kube-system, object: kube-scheduler, text: node-1_4f2c became leader}
      no_match: 'I0302 09:00:04.120031       1 leaderelection.go:257] attempting to acquire leader lease kube-system/kube-scheduler...'

  # `flakesift collect` writes these lines, and only once the server has recovered.
  - id: apiserver-outage
    summary: The API server was unreachable for a time
    verdict: flake
    category: control-plane
    in: log
    match: {text: API server was unreachable and later recovered}
    explains:
      failure: 'connection to the server \S+ was refused|Unable to connect to the server|(/api/v1|/apis/[\w.-]+/v\d).*([Cc]onnection re(fused|set)|EOF)'
      lead: 2s
      lag: 5s
      reach: cluster
    advice: Rerun. If a test restarts the API server on purpose, disable this rule.
    examples:
      match: '2026-03-02T09:00:04Z ERROR API server was unreachable and later recovered: connection refused'
      no_match: '2026-03-02T09:00:04Z INFO connected to the API server'
