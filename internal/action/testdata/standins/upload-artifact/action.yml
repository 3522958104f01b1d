name: A stand-in for actions/upload-artifact
description: Copies the file to $STANDIN_STORE
inputs:
  name: {description: The artifact}
  path: {description: The file}
  retention-days: {description: Ignored}
  overwrite: {description: Ignored}
runs:
  using: composite
  steps:
    - shell: bash
      env:
        FILE: ${{ inputs.path }}
        NAME: ${{ inputs.name }}
      run: cp -r "$FILE" "$STANDIN_STORE/artifact-$NAME"
