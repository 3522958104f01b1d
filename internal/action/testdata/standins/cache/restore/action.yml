name: A stand-in for actions/cache/restore
description: Restores the newest entry with the prefix from $STANDIN_STORE
inputs:
  path: {description: The file}
  key: {description: The exact key}
  restore-keys: {description: One prefix}
outputs:
  cache-hit:
    description: true if an entry has the exact key
    value: ${{ steps.restore.outputs.cache-hit }}
runs:
  using: composite
  steps:
    - id: restore
      shell: bash
      env:
        FILE: ${{ inputs.path }}
        KEY: ${{ inputs.key }}
        PREFIX: ${{ inputs.restore-keys || inputs.key }}
      run: |
        newest=$(ls -t "$STANDIN_STORE/cache-$PREFIX"* 2>/dev/null | head -n 1) || true
        if [ -n "$newest" ]; then install -D "$newest" "$FILE"; fi
        if [ "$newest" = "$STANDIN_STORE/cache-$KEY" ]; then echo cache-hit=true >>"$GITHUB_OUTPUT"; fi
