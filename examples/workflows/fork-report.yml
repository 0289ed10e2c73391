# The first of two workflows that comment on forks. It may run the pull request's code, so it can write nothing.
# Its status is the one to require. fork-comment.yml posts its report.
name: Schema report

on:
  pull_request:
    types: [opened, synchronize, reopened, edited, labeled, unlabeled]

permissions:
  contents: read
  pull-requests: read

jobs:
  schema:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - id: schema
        uses: schemarelease/schemarelease@main
        with:
          dry-run: true
      - if: ${{ !cancelled() && steps.schema.outputs.report-path != '' }}
        uses: actions/upload-artifact@v4
        with:
          name: schema-report
          path: ${{ steps.schema.outputs.report-path }}
          retention-days: 1
