# Keeps the release pull request current. Once that is merged, it publishes the release with the archives that the action downloads.
# If an upload fails, the release stays a draft, and a rerun finishes it.
name: Release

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
  prepare:
    runs-on: ubuntu-latest
    outputs:
      tag: ${{ steps.draft.outputs.tag }}
      draft: ${{ steps.draft.outputs.draft }}
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
      # The clone is whole, so having no tags means that nothing was released yet.
      - id: draft
        uses: ./
        with:
          command: release
          draft: true
          first-release: true
      - if: ${{ !cancelled() }}
        uses: ./
        with:
          command: prepare
          version: ${{ inputs.version }}
          first-release: true

  publish:
    needs: prepare
    # A rerun may find the release published. GoReleaser would then start a second draft beside it.
    if: ${{ !cancelled() && needs.prepare.outputs.draft == 'true' }}
    runs-on: ubuntu-latest
    permissions:
      contents: write
      pull-requests: read
    steps:
      - uses: actions/checkout@v5
        with:
          ref: refs/tags/${{ needs.prepare.outputs.tag }}
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      # GoReleaser adds the archives, the Debian packages and their checksums to the draft.
      - uses: goreleaser/goreleaser-action@v6
        with:
          args: release --clean
        env:
          GITHUB_TOKEN: ${{ github.token }}
          GORELEASER_CURRENT_TAG: ${{ needs.prepare.outputs.tag }}
      # The archive's own relbot publishes the draft, so one that does not run is never released.
      - run: mkdir "$RUNNER_TEMP/archive" && tar -xzf dist/schemarelease_*_linux_amd64.tar.gz -C "$RUNNER_TEMP/archive"
      - uses: ./
        with:
          command: release
          tag: ${{ needs.prepare.outputs.tag }}
          draft: false
          first-release: true
          bin-directory: ${{ runner.temp }}/archive
