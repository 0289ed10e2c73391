# The second of two workflows that comment on forks. It can write, so it checks nothing out and runs
# nothing from the pull request. The artifact is read as untrusted data.
name: Schema comment

on:
  workflow_run:
    workflows: [Schema report]
    types: [completed]

permissions:
  actions: read
  contents: read
  pull-requests: write
  checks: write # only for github.checkRun

concurrency:
  group: schema-comment-${{ github.event.workflow_run.head_repository.full_name }}-${{ github.event.workflow_run.head_branch }}

jobs:
  comment:
    if: github.event.workflow_run.event == 'pull_request' && contains(fromJSON('["success", "failure"]'), github.event.workflow_run.conclusion)
    runs-on: ubuntu-latest
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: schema-report
          path: ${{ runner.temp }}/schema-report
          run-id: ${{ github.event.workflow_run.id }}
          github-token: ${{ github.token }}
      - uses: schemarelease/schemarelease@main
        with:
          report: ${{ runner.temp }}/schema-report/report.json
          comment: changes # most pull requests touch no schema
