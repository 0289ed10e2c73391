# Fails when a release branch holds more than its line allows, such as a new input on release-3.9.
name: Release gate

on:
  push:
    branches: ["release-*", "release/**"]
  pull_request:
    branches: ["release-*", "release/**"]

permissions:
  contents: read

jobs:
  gate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # the baseline is a tag
          persist-credentials: false
      - uses: schemarelease/schemarelease@main
        with:
          command: check
