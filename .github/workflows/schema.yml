# The toolkit on its own provider, built from the commit under test.
name: Schema

on:
  pull_request:
    types: [opened, synchronize, reopened, edited, labeled, unlabeled]
  push:
    branches: [main, "release-*", "release/**"]

permissions:
  contents: read

concurrency:
  group: schema-${{ github.event.pull_request.number || github.ref }}

jobs:
  report:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pull-requests: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - run: go build -o bin/ ./cmd/relbot
      - run: bin/relbot pr
        env:
          GITHUB_TOKEN: ${{ github.token }}

  gate:
    if: github.event_name == 'push'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - run: go build -o bin/ ./cmd/schemadiff
      # The clone is whole, so having no tags means that nothing was released yet.
      - run: bin/schemadiff check --first-release --format actions
