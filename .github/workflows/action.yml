# Runs the action on the demo schemas. Using it from ./ also has actionlint check action.yml.
name: Action

on:
  pull_request:

permissions:
  contents: read
  pull-requests: read

jobs:
  demo:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
      - id: schema
        uses: ./
        with:
          old: examples/demo/old.json
          new: examples/demo/new.json
          fail-on: never
          dry-run: true
      - run: test "$BUMP" = major
        env:
          BUMP: ${{ steps.schema.outputs.bump }}
