# Stands in for actions/cache/restore, which needs GitHub.
name: Restore
description: Copies a folder back from $CACHE_STORE.
inputs: {key: {description: Its key}, path: {description: The folder}}
outputs: {cache-hit: {description: Whether it was there, value: "${{ steps.copy.outputs.hit }}"}}
runs:
  using: composite
  steps:
    - id: copy
      shell: bash
      run: if cp -R "$CACHE_STORE/${{ inputs.key }}" "${{ inputs.path }}"; then echo hit=true >>"$GITHUB_OUTPUT"; fi
