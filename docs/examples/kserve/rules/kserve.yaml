# What KServe's tests break on purpose, and what its clusters always print.
# Noise hides evidence. It never excuses the test that made it.
rules:
  - id: kserve-broken-storage-on-purpose
    summary: test_pod_watch.py gives these services bad credentials and a bucket that does not exist
    verdict: noise
    in: [event, container, log]
    match:
      # isvc-primary-* belongs to the same test and must stay healthy.
      object: ^isvc-(secondary|init-fail)-
      text: 'BackOff|Back-off|storage-initializer'
    examples:
      match:
        - {reason: BackOff, object: isvc-secondary-0a1b2c-predictor-5d9-x7k2p, text: Back-off restarting failed container storage-initializer}
      no_match:
        - {reason: BackOff, object: isvc-primary-0a1b2c-predictor-5d9-x7k2p, text: Back-off restarting failed container storage-initializer}

  - id: kserve-prestop-kill-on-purpose
    summary: test_prestop_hook holds its pod until the kubelet kills it
    verdict: noise
    in: container
    match: {namespace: ^e2e-test-prestop-hook-, exit_code: 137}
    unless: {reason: OOMKilled}
    examples:
      match:
        - {namespace: e2e-test-prestop-hook-22727e61, reason: Error, exit_code: 137}
      no_match:
        - {namespace: e2e-test-prestop-hook-22727e61, reason: OOMKilled, exit_code: 137}

  - id: kserve-canary-rollback-on-purpose
    summary: test_canary_rollback patches its service, which is not ready until it rolls back
    verdict: noise
    in: event
    match: {reason: ^InferenceServiceNotReady$, object: ^isvc-canary-rollback$}
    examples:
      match:
        - {reason: InferenceServiceNotReady, object: isvc-canary-rollback}
      no_match:
        - {reason: InferenceServiceNotReady, object: isvc-canary-create}

  - id: kserve-no-istio-in-raw-mode
    summary: Raw deployments run without Istio
    verdict: noise
    in: event
    match: {reason: ^VirtualServiceCRDNotFound$}
    examples:
      match:
        - {reason: VirtualServiceCRDNotFound}

  - id: kserve-simulator-has-no-sleep
    summary: The simulator's image has no /bin/sleep, so its preStop hook always fails
    verdict: noise
    in: log
    match: {text: [PreStop hook failed, /bin/sleep]}
    examples:
      match:
        - 'E0302 09:00:04.120031    2101 kuberuntime_container.go:700] "PreStop hook failed" err="command /bin/sleep 15 exited with 127"'

  - id: kserve-service-lost-readiness
    summary: A service that had been ready stopped being so
    verdict: note
    in: event
    match: {reason: '^(LLM)?InferenceServiceNotReady$'}
    after: ready
    before: deletion
    advice: Look at the probes and restarts of its pods at that time.
    examples:
      match:
        - {reason: LLMInferenceServiceNotReady}
      no_match:
        - {reason: LLMInferenceServiceReady}
