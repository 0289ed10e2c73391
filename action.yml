name: schemarelease
description: Report schema changes on pull requests, gate release branches, and prepare and publish releases.

branding:
  icon: git-pull-request
  color: blue

inputs:
  command:
    description: "What to do: pr (report on the pull request), check (the release gate), prepare (the release pull request) or release (write a tag's release)."
    default: pr
  token:
    description: The token for GitHub's API.
    default: ${{ github.token }}
  working-directory:
    description: A directory in the checked-out repository. Paths in the other inputs start here.
    default: .
  config:
    description: The config file, if it is not .schemarelease.yaml at the repository's root.
  project:
    description: "One of the config's projects, in a repository that has several."
  probe:
    description: true to run the two builds of each Terraform provider, and false not to. By default the config decides.
  first-release:
    description: true to accept that no earlier release is found.
  comment:
    description: "For pr: always, changes or never, in place of the config's github.comment."
  fail-on:
    description: "For pr and check: the least severity that fails the step: breaking, risky or never."
  old:
    description: "For pr: the old schema, instead of the schemas that are found. Needs new."
  new:
    description: "For pr: the new schema. Needs old."
  report:
    description: "For pr: a saved JSON report to post, instead of comparing anything."
  id:
    description: "For pr: a name that keeps this step's comment and check run apart from those of other steps."
  version:
    description: "For check and prepare: the version that is about to ship."
  pull-request:
    description: "For prepare: false to edit the checked-out files, and keep no pull request."
    default: "true"
  tag:
    description: "For release: the tag. The default is the tag that started the workflow, or that of a merged release pull request."
  draft:
    description: "For release: true to make a draft, false to publish one. By default a new release is published and a draft stays one."
  dry-run:
    description: "For pr, prepare and release: true to print the text and write nothing to GitHub."
    default: "false"
  bin-directory:
    description: A directory that already holds relbot and schemadiff. Without it they are downloaded, or built if the action's ref has no release.

outputs:
  passed:
    description: "From pr: true or false, as the step's status."
    value: ${{ steps.run.outputs.passed }}
  breaking:
    description: "From pr: the number of breaking changes."
    value: ${{ steps.run.outputs.breaking }}
  risky:
    description: "From pr: the number of risky changes."
    value: ${{ steps.run.outputs.risky }}
  safe:
    description: "From pr: the number of safe changes."
    value: ${{ steps.run.outputs.safe }}
  waived:
    description: "From pr: the number of waived changes."
    value: ${{ steps.run.outputs.waived }}
  bump:
    description: "From pr: major, minor, patch or none."
    value: ${{ steps.run.outputs.bump }}
  next-version:
    description: "From pr: the last release raised by the bump. From prepare: the version that is prepared. Empty when there is none."
    value: ${{ steps.run.outputs.next-version }}
  report-path:
    description: "From pr: the JSON report's file."
    value: ${{ steps.run.outputs.report-path }}
  comment-url:
    description: "From pr: the comment's address, or empty when there is none."
    value: ${{ steps.run.outputs.comment-url }}
  release-url:
    description: "From release: the release's address."
    value: ${{ steps.run.outputs.release-url }}
  tag:
    description: "From release: the tag, or empty when there was nothing to release."
    value: ${{ steps.run.outputs.tag }}
  draft:
    description: "From release: true if the release is a draft, and so can take files, or false if it is published. Empty when there was nothing to release."
    value: ${{ steps.run.outputs.draft }}
  pull-request-url:
    description: "From prepare: the address of the release pull request that is open, or empty."
    value: ${{ steps.run.outputs.pull-request-url }}

# Inputs reach the shell only as environment variables, never as part of a script.
runs:
  using: composite
  steps:
    - id: download
      if: inputs.bin-directory == ''
      shell: bash
      env:
        ACTION_REPOSITORY: ${{ github.action_repository }}
        ACTION_REF: ${{ github.action_ref }}
        GITHUB_TOKEN: ${{ inputs.token }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action/download"

    - id: cache
      if: steps.download.outputs.source != ''
      uses: actions/cache/restore@v5
      with:
        key: schemarelease-${{ steps.download.outputs.source }}
        path: ${{ steps.download.outputs.bin }}

    - if: steps.download.outputs.source != '' && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      env:
        BIN: ${{ steps.download.outputs.bin }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action/build"

    # It is saved now, since a job that finds a break fails, and would save nothing at its end.
    - if: steps.download.outputs.source != '' && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        key: schemarelease-${{ steps.download.outputs.source }}
        path: ${{ steps.download.outputs.bin }}

    - id: run
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        BIN: ${{ inputs.bin-directory || steps.download.outputs.bin }}
        GITHUB_TOKEN: ${{ inputs.token }}
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_PROJECT: ${{ inputs.project }}
        INPUT_PROBE: ${{ inputs.probe }}
        INPUT_FIRST_RELEASE: ${{ inputs.first-release }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_COMMENT: ${{ inputs.comment }}
        INPUT_OLD: ${{ inputs.old }}
        INPUT_NEW: ${{ inputs.new }}
        INPUT_REPORT: ${{ inputs.report }}
        INPUT_ID: ${{ inputs.id }}
        INPUT_VERSION: ${{ inputs.version }}
        INPUT_PULL_REQUEST: ${{ inputs.pull-request }}
        INPUT_TAG: ${{ inputs.tag }}
        INPUT_DRAFT: ${{ inputs.draft }}
        INPUT_DRY_RUN: ${{ inputs.dry-run }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action/run"
