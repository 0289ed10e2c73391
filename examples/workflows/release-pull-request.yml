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
      # This does nothing until a release pull request is merged. Then its output "tag" is set, for steps that publish.
      - uses: schemarelease/schemarelease@main
        with:
          command: release
      # This also runs after a refused release, to prepare the one that takes its place.
      - if: ${{ !cancelled() }}
        uses: schemarelease/schemarelease@main
        with:
          command: prepare
          version: ${{ inputs.version }}
