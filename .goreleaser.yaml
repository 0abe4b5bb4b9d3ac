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

  # zig compiles the binding's C for every platform. Go's own linker then needs no macOS SDK.
  - id: onnx
    main: ./plugins/onnx/cmd/abl-plugin-onnx
    binary: abl-plugin-onnx
    goos: [linux, darwin]
    goarch: [amd64, arm64]
    env:
      - CGO_ENABLED=1
      - >-
        CC=zig cc -target {{ if eq .Arch "amd64" }}x86_64{{ else }}aarch64{{ end }}-{{ if eq .Os "linux" }}linux-gnu.2.28{{ else }}macos{{ end }}
    flags: [-trimpath]
    tags: [netgo, osusergo]
    ldflags:
      - *stamp
      - '{{ if eq .Os "darwin" }}-linkmode=internal{{ end }}'
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - wrap_in_directory: true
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
