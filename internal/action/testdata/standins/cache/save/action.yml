name: A stand-in for actions/cache/save
description: Copies the file to $STANDIN_STORE
inputs:
  path: {description: The file}
  key: {description: The key}
runs:
  using: composite
  steps:
    - shell: bash
      env:
        FILE: ${{ inputs.path }}
        KEY: ${{ inputs.key }}
      run: cp "$FILE" "$STANDIN_STORE/cache-$KEY"
