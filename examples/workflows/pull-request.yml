# One current comment on each pull request. A fork's read-only token gets the job summary and annotations instead.
name: Schema

on:
  pull_request:
    # labeled and unlabeled are for the label that accepts breaks; edited is for notes in the description.
    types: [opened, synchronize, reopened, edited, labeled, unlabeled]
  merge_group:

permissions:
  contents: read
  pull-requests: write
  checks: write # only for github.checkRun

concurrency:
  group: schema-${{ github.event.pull_request.number || github.ref }}

jobs:
  schema:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: schemarelease/schemarelease@main
        with:
          comment: changes # most pull requests touch no schema
