# Stands in for actions/cache/save, which needs GitHub.
name: Save
description: Copies a folder to $CACHE_STORE.
inputs: {key: {description: Its key}, path: {description: The folder}}
runs:
  using: composite
  steps:
    - shell: bash
      run: cp -R "${{ inputs.path }}" "$CACHE_STORE/${{ inputs.key }}"
