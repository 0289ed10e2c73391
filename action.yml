name: schemarelease
description: Report schema changes on pull requests, gate release branches, and write GitHub releases.

branding:
  icon: git-pull-request
  color: blue

inputs:
  command:
    description: "What to do: pr (report on the pull request), check (the release gate) or release (write the tag's release)."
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
  fail-on:
    description: "For pr: the least severity that fails the step: breaking, risky or never."
  old:
    description: "For pr: the old schema, instead of the schemas that are found. Needs new."
  new:
    description: "For pr: the new schema. Needs old."
  report:
    description: "For pr: a saved JSON report to post, instead of comparing anything."
  id:
    description: "For pr: a name that keeps this step's comment and check run apart from those of other steps."
  version:
    description: "For check: the version that is about to ship."
  tag:
    description: "For release: the tag. The default is the tag that started the workflow."
  draft:
    description: "For release: true to make a draft, false to publish one. By default a new release is published and a draft stays one."
  dry-run:
    description: "For pr and release: true to print the text and write nothing to GitHub."
    default: "false"
  bin-directory:
    description: A directory that already holds relbot and schemadiff. Without it they are built from the action's own source.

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
    description: "From pr: the last release raised by the bump, or empty."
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

# Inputs reach the shell only as environment variables, never as part of a script.
runs:
  using: composite
  steps:
    - if: inputs.bin-directory == ''
      uses: actions/setup-go@v6
      with:
        go-version: "1.26"
        cache: false

    - id: build
      if: inputs.bin-directory == ''
      shell: bash
      env:
        GOWORK: "off"
        GOFLAGS: -buildvcs=false
        GOTOOLCHAIN: auto
      run: |
        go -C "$GITHUB_ACTION_PATH" build -o "$RUNNER_TEMP/schemarelease-bin/" ./cmd/relbot ./cmd/schemadiff

    - id: run
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        GITHUB_TOKEN: ${{ inputs.token }}
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_PROJECT: ${{ inputs.project }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_OLD: ${{ inputs.old }}
        INPUT_NEW: ${{ inputs.new }}
        INPUT_REPORT: ${{ inputs.report }}
        INPUT_ID: ${{ inputs.id }}
        INPUT_VERSION: ${{ inputs.version }}
        INPUT_TAG: ${{ inputs.tag }}
        INPUT_DRAFT: ${{ inputs.draft }}
        INPUT_DRY_RUN: ${{ inputs.dry-run }}
        INPUT_BIN_DIRECTORY: ${{ inputs.bin-directory }}
      run: |
        bin=${INPUT_BIN_DIRECTORY:-$RUNNER_TEMP/schemarelease-bin}
        case $INPUT_COMMAND in
          pr | release) call=("$bin/relbot" "$INPUT_COMMAND" "--dry-run=${INPUT_DRY_RUN:-false}") ;;
          check) call=("$bin/schemadiff" check --format=actions) ;;
          *)
            echo "::error::The command input takes pr, check or release."
            exit 2
            ;;
        esac
        flag() { if [ -n "$2" ]; then call+=("--$1=$2"); fi; }
        flag config "$INPUT_CONFIG"
        flag project "$INPUT_PROJECT"
        flag fail-on "$INPUT_FAIL_ON"
        flag old "$INPUT_OLD"
        flag new "$INPUT_NEW"
        flag report "$INPUT_REPORT"
        flag id "$INPUT_ID"
        flag version "$INPUT_VERSION"
        flag tag "$INPUT_TAG"
        flag draft "$INPUT_DRAFT"
        exec "${call[@]}"
