name: A stand-in for actions/checkout
description: Does nothing, since act runs in the test's own directory
inputs:
  persist-credentials: {description: Ignored}
runs:
  using: composite
  steps:
    - shell: bash
      run: "true"
