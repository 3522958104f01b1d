# What the tests of Models as a Service break on purpose, and what they share.
rules:
  - id: maas-name-collision-on-purpose
    summary: A test gives two models one name, to see the conflict flagged and resolved
    verdict: noise
    in: event
    match:
      reason: ^ModelName(Collision|Conflict)$
      # The test has used both prefixes.
      object: ^e2e-(same-id|conflict)-[ab]-
    examples:
      match:
        - {reason: ModelNameConflict, object: e2e-same-id-a-0a1b2c3d}
      no_match:
        - {reason: ModelNameConflict, object: premium-simulated}

  - id: maas-tenant-teardown
    summary: A tenant was deleted before its API keys were cleaned up
    verdict: noise
    in: event
    match: {reason: ^APIKeyCleanupSkipped$}
    examples:
      match:
        - {reason: APIKeyCleanupSkipped}

  - id: maas-gateway-overloaded
    summary: The shared gateway was overloaded
    # Not a flake: the change may be what made the gateway expensive.
    verdict: note
    in: event
    match:
      object: ^maas-default-gateway-
      reason: ^Unhealthy$
      message: ^Readiness probe failed.*deadline exceeded
    at_least: {objects: 3, within: 1m}
    explains:
      symptoms: [timeout, unavailable]
      lead: 1m
      reach: cluster
    advice: Compare the gateway's CPU use with a green run's.
    examples:
      match:
        - {reason: Unhealthy, object: maas-default-gateway-5d9-x7k2p, text: 'Readiness probe failed: context deadline exceeded'}
      no_match:
        - {reason: Unhealthy, object: maas-default-gateway-5d9-x7k2p, text: 'Startup probe failed: context deadline exceeded'}

  - id: maas-shared-model-not-ready
    summary: A model that many tests share stopped being ready
    verdict: note
    in: event
    match: {namespace: ^llm$, reason: ^LLMInferenceServiceNotReady$}
    unless: {object: ^e2e-}
    after: ready
    before: deletion
    advice: Look at the probes of the model's pod at that time.
    examples:
      match:
        - {namespace: llm, reason: LLMInferenceServiceNotReady, object: premium-simulated}
      no_match:
        - {namespace: llm, reason: LLMInferenceServiceNotReady, object: e2e-prio-pool-0a1b2c3d}
