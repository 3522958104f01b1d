# flakesift's settings for the end-to-end tests of Models as a Service. Copy this
# directory to .flakesift/.
tests:
  clean:
    # pytest-xdist's --dist=loadgroup appends the group to a test's id.
    - match: '@[\w.-]+$'
      replace: ''
  uses:
    # Tenants are named after an xdist worker and a random suffix, so a test's name
    # gives no namespace. Some tests do give their models fixed prefixes.
    - test: ^test_colliding_model_names
      objects: [e2e-same-id-, e2e-conflict-]
