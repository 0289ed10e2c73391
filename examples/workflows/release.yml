# Checks a pushed tag against what changed, then writes its release.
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
      - uses: schemarelease/schemarelease@main
        with:
          command: release
