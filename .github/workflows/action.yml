# Runs the action on the Pulumi example's schemas. Using it from ./ also has actionlint check action.yml.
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
          old: examples/pulumi/released/schema.json
          new: examples/pulumi/changed/schema.json
          fail-on: never
          dry-run: true
      - run: test "$BUMP" = major
        env:
          BUMP: ${{ steps.schema.outputs.bump }}
