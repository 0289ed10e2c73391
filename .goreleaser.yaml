version: 2
project_name: schemarelease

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
  # The action looks for its programs under this name.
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
