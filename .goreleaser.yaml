version: 2
project_name: flakesift

builds:
  - main: ./cmd/flakesift
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.release=v{{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

# The Action downloads these by name, so no name holds the version.
archives:
  - name_template: "flakesift_{{ .Os }}_{{ .Arch }}"
    formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]

checksum:
  name_template: checksums.txt
  algorithm: sha256

changelog:
  disable: true

release:
  prerelease: auto
  footer: "What changed is in [CHANGELOG.md](../../blob/{{ .Tag }}/CHANGELOG.md)."
