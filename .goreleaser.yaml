# make archives runs this.
version: 2
project_name: abl

before:
  hooks:
    - .ci/extras bin/extras

builds:
  - id: abl
    main: ./host/cmd/abl
    goos: [linux, darwin]
    goarch: [amd64, arm64]
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    ldflags: &stamp -s -w -X {{ .ModulePath }}/sdk.Version={{ .Version }}
    mod_timestamp: "{{ .CommitTimestamp }}"

  # zig compiles the binding's C against an old glibc. For macOS that would take Apple's SDK.
  - id: onnx
    main: ./plugins/onnx/cmd/abl-plugin-onnx
    binary: abl-plugin-onnx
    goos: [linux]
    goarch: [amd64, arm64]
    env:
      - CGO_ENABLED=1
      - CC=zig cc -target {{ if eq .Arch "amd64" }}x86_64{{ else }}aarch64{{ end }}-linux-gnu.2.28
    flags: [-trimpath]
    tags: [netgo, osusergo]
    ldflags: *stamp
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - wrap_in_directory: true
    allow_different_binary_count: true
    files:
      - README.md
      - CHANGELOG.md
      - LICENSE
      - docs
      - {src: bin/extras, dst: .}

release:
  disable: true
changelog:
  disable: true
