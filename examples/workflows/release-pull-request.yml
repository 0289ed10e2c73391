# Keeps a release pull request current, and tags and publishes it once it is merged.
# In the repository's settings, allow GitHub Actions to create pull requests.
name: Release pull request

on:
  push:
    branches: [main, "release-*", "release/**"]
  workflow_dispatch:
    inputs:
      version:
        description: The version to prepare, if it is not the next that the changes need

permissions:
  contents: write
  pull-requests: write

concurrency:
  group: release-${{ github.ref }}

jobs:
  release:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # the notes need the history and the tags
          persist-credentials: false
      # This does nothing until a release pull request is merged. Then it tags the merge.
      # An immutable release takes no files once it is published, so it starts as a draft.
      # If you have no files, leave out "draft: true" and the two steps that follow.
      - id: release
        uses: schemarelease/schemarelease@main
        with:
          command: release
          draft: true
      # Put your own build in place of "git archive", and build the tag, since the branch may be ahead of it.
      # --clobber lets a rerun replace what a failed upload has left.
      - if: steps.release.outputs.draft == 'true'
        env:
          GH_TOKEN: ${{ github.token }}
          TAG: ${{ steps.release.outputs.tag }}
        run: |
          git archive --output "$RUNNER_TEMP/source.tar.gz" "$TAG"
          gh release upload --clobber "$TAG" "$RUNNER_TEMP/source.tar.gz"
      - if: steps.release.outputs.draft == 'true'
        uses: schemarelease/schemarelease@main
        with:
          command: release
          tag: ${{ steps.release.outputs.tag }}
          draft: false
      # This also runs after a refused release, to prepare the one that takes its place.
      - if: ${{ !cancelled() }}
        uses: schemarelease/schemarelease@main
        with:
          command: prepare
          version: ${{ inputs.version }}
