# flakesift's settings for KServe's end-to-end tests. Copy this directory to .flakesift/.
tests:
  clean:
    # conftest.py puts the cluster_* markers in front of a test's parameters in
    # its id, and leaves them out of the name that the namespace is made from.
    - match: '\[(cluster_[a-z_]+-)+'
      replace: '['
  uses:
    # Each llmisvc test has a namespace of its own: test/e2e/llmisvc/namespace.py.
    - test: '^(?P<function>[^\[]+)'
      namespace: 'e2e-{{.function | slug | trunc 50 | trim "-"}}-{{.name | sha256 | trunc 8}}'
    # The other suites share a namespace, and give their objects fixed prefixes.
    - test: ^test_event_storm_prevention_init_container_isolation$
      objects: [isvc-primary-, isvc-secondary-]
    - test: ^test_quick_reconciliation_on_init_container_failure$
      objects: [isvc-init-fail-]
    - test: ^test_canary_(?P<step>create|rollback)$
      objects: ['isvc-canary-{{.step}}']
