version: 2
project_name: schemarelease

before:
  hooks: [scripts/write-completions]

builds:
  - &program
    id: schemadiff
    main: ./cmd/schemadiff
    binary: schemadiff
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X github.com/schemarelease/schemarelease/internal/base/buildinfo.stamped=v{{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
  - <<: *program
    id: relbot
    main: ./cmd/relbot
    binary: relbot
  - <<: *program
    id: refkube
    main: ./cmd/pulumi-resource-refkube
    binary: pulumi-resource-refkube

archives:
  # The action, mise and aqua look for the programs under this name.
  - id: tools
    ids: [schemadiff, relbot]
    name_template: "schemarelease_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    format_overrides:
      - goos: windows
        formats: [zip]
    files: [LICENSE, README.md, CHANGELOG.md, docs/**]
  # Pulumi looks for a plugin under exactly this name, and as a tar.gz on Windows too.
  - id: provider
    ids: [refkube]
    name_template: "pulumi-resource-refkube-v{{ .Version }}-{{ .Os }}-{{ .Arch }}"
    files: [LICENSE]

nfpms:
  - ids: [schemadiff, relbot]
    formats: [deb]
    # Without the system's name, the package does not match the pattern by which mise finds the archive.
    file_name_template: "schemarelease_{{ .Version }}_{{ .Arch }}"
    section: devel
    maintainer: The schemarelease project
    homepage: https://github.com/schemarelease/schemarelease
    license: Apache-2.0
    description: |-
      release tools for Pulumi, Terraform and Kubernetes providers
      schemadiff finds the schema changes that break users, and gates releases.
      relbot writes changelogs, comments on pull requests and publishes releases.
    # Comparing two files needs no git.
    recommends: [git]
    contents:
      - {src: LICENSE, dst: /usr/share/doc/schemarelease/copyright}
      - {src: bin/completions/bash/*, dst: /usr/share/bash-completion/completions/}
      - {src: bin/completions/fish/*, dst: /usr/share/fish/vendor_completions.d/}
      - {src: bin/completions/zsh/*, dst: /usr/share/zsh/vendor-completions/}

checksum:
  name_template: checksums.txt

# The release workflow has relbot write the notes.
changelog:
  disable: true

release:
  draft: true
  use_existing_draft: true
  # A run that follows a failed upload finds some of its files on the draft already.
  replace_existing_artifacts: true
