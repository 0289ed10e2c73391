# Checks a pushed tag against what changed, then writes its release, uploads its files and publishes it.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: write
  pull-requests: read # for their descriptions and labels, where the changelog has no section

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
      - uses: schemarelease/schemarelease@main
        with:
          command: check
          version: ${{ github.ref_name }}
      # An immutable release takes no files once it is published, so it starts as a draft.
      # If you have no files, leave out "draft: true" and the two steps that follow.
      - id: release
        uses: schemarelease/schemarelease@main
        with:
          command: release
          draft: true
      # Put your own build in place of "git archive". --clobber lets a rerun replace what a failed upload has left.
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
          draft: false
