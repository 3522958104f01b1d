name: A stand-in for actions/setup-go
description: Fails, since the machine that runs the tests has Go
inputs:
  go-version: {description: Ignored}
  cache: {description: Ignored}
runs:
  using: composite
  steps:
    - shell: bash
      run: exit 1
