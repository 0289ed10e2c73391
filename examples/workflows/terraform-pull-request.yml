# pull-request.yml for a Terraform provider, which has to be built before its schema can be read.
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
          fetch-depth: 2 # the base is built too
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      # The probe cuts the provider off from the network in a user namespace, which Ubuntu restricts by default.
      - run: sudo sysctl --ignore kernel.apparmor_restrict_unprivileged_userns=0
      - uses: schemarelease/schemarelease@main
        with:
          comment: changes # most pull requests touch no schema
