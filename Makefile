# build, install, demo, test, bench and cross need only Go. lint also needs Python, and generate protoc.

export CGO_ENABLED := 0

GOLANGCI_LINT_VERSION      := 2.12.2
PROTOC_GEN_GO_GRPC_VERSION := 1.5.1
RUFF_VERSION               := 0.17.8
MYPY_VERSION               := 2.5.0
ONNX_VERSION               := 1.24.0
ONNXRUNTIME_VERSION        := 1.32.0
PYTORCH_VERSION            := 2.13.0
GORELEASER_VERSION         := 2.11.2
ZIG_VERSION                := 0.15.2

# A tool's folder is named after its version, so that a new pin installs it again.
TOOLS    := bin/tools
GOLANGCI := $(TOOLS)/golangci-lint-$(GOLANGCI_LINT_VERSION)
VENV     := $(TOOLS)/ruff-$(RUFF_VERSION)-mypy-$(MYPY_VERSION)
ONNX     := $(TOOLS)/onnx-$(ONNX_VERSION)-runtime-$(ONNXRUNTIME_VERSION)
PYTORCH  := $(TOOLS)/pytorch-$(PYTORCH_VERSION)
RELEASER := $(TOOLS)/goreleaser-$(GORELEASER_VERSION)-zig-$(ZIG_VERSION)
MODULE    = $(shell go list -m)

PYTHON_SOURCES := bench python examples/*/abl-plugin-* host/cmd/abl/testdata/check_export.py

PREFIX    ?= $(HOME)/.local
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64
BENCH     ?= .
FUZZTIME  ?= 10s
FUZZ      ?= ./...
KILLS     ?= 20
SEED      ?= 1
SOLVERS   ?= popper metagol aleph fastlas

# Only the ONNX backend needs C. The tags keep every other package as it is without, and so in the build cache.
HAVE_C   = $(shell $$(go env CC) -E -include stdlib.h -x c /dev/null >/dev/null 2>&1 && echo yes)
CGO_TAGS := -tags netgo,osusergo

.PHONY: build install archives test-install demo test test-onnx test-examples test-solvers test-kills test-slurm lint fuzz bench cross generate

build:
	go build -o bin/ ./host/cmd/abl
ifeq ($(HAVE_C),yes)
	CGO_ENABLED=1 go build $(CGO_TAGS) -o bin/ ./plugins/onnx/cmd/abl-plugin-onnx
else
	@echo 'There is no C compiler, so abl-plugin-onnx is not built. All else works without it.'
endif

install: build
	mkdir -p "$(PREFIX)/bin"
	install bin/abl $$(ls bin/abl-plugin-onnx 2>/dev/null) "$(PREFIX)/bin"

# Builds into dist/ and publishes nothing. On a tag such as v0.1.0 they have its version.
archives: export PATH := $(abspath $(RELEASER))/bin:$(PATH)
archives: $(RELEASER)
	goreleaser release --clean $$(git describe --exact-match --tags >/dev/null 2>&1 || echo --snapshot)

test-install: archives
	.ci/installed

demo: build
	rm -rf demo/less-than demo/less-than-run
	bin/abl init less-than demo/less-than
	bin/abl run demo/less-than --out demo/less-than-run

test:
	go test ./...

# Installs ONNX Runtime's CPU build from its makers' wheel, and fails where make test would skip.
test-onnx: export PATH := $(CURDIR)/$(ONNX)/bin:$(CURDIR)/bin:$(PATH)
test-onnx: export ABL_REQUIRE_ONNX := 1
test-onnx: build $(ONNX)/installed
	CGO_ENABLED=1 go test $(CGO_TAGS) -count=1 ./plugins/onnx/...
	go test -count=1 -run TestScripts/onnx ./host/cmd/abl

# Builds and installs the example plugins as their users would, and fails where make test would skip.
test-examples: export PATH := $(abspath $(PYTORCH))/bin:$(CURDIR)/$(TOOLS)/examples:$(CURDIR)/examples/pytorch:$(CURDIR)/examples/function:$(PATH)
test-examples: export ABL_REQUIRE_EXAMPLES := 1
test-examples: $(PYTORCH)/bin/pip
	cd examples/learner && go vet . && go test . && go build -o "$(CURDIR)/$(TOOLS)/examples/" .
	$(PYTORCH)/bin/pip install --quiet --no-compile --root-user-action ignore './python[torch]'
	$(PYTORCH)/bin/python -m unittest discover python/tests
	go test -count=1 -run 'TestScripts/outside|TestKills/python' ./host/cmd/abl

# Runs the solvers that are installed here, and fails if one of SOLVERS is not: see docs/solvers.md.
test-solvers:
	@for solver in $(SOLVERS); do test -d adapters/$$solver || { echo "no adapter is called $$solver"; exit 1; }; done
	ABL_TEST_SOLVERS='$(SOLVERS)' go test -count=1 -run Installed ./adapters/...

# Signals the processes of small runs at random moments, KILLS times for each kind of run, and resumes them.
# ABL_TEST_SOLVERS='popper metagol' adds runs with those.
test-kills:
	go test -count=1 -timeout 0 -v -run TestKills ./host/cmd/abl -kills $(KILLS) -kill-seed $(SEED)

# Submits a few short jobs to the cluster that sbatch reaches. TMPDIR must be shared with its nodes.
test-slurm:
	ABL_TEST_SLURM=1 go test -count=1 -run TestCompareOnSlurm ./host/cmd/abl

lint: $(GOLANGCI)/bin/golangci-lint $(VENV)/bin/mypy
	go vet ./...
	$(GOLANGCI)/bin/golangci-lint run --allow-parallel-runners ./...
	$(VENV)/bin/ruff check --no-cache $(PYTHON_SOURCES)
	$(VENV)/bin/mypy --cache-dir $(VENV)/cache --disallow-untyped-defs --ignore-missing-imports --scripts-are-modules $(PYTHON_SOURCES)

# Go fuzzes one target at a time. What fails is kept under testdata/fuzz, where make test finds it.
fuzz:
	@for folder in $$(go list -f '{{.Dir}}' $(FUZZ)); do \
		for target in $$(sed -n 's/^func \(Fuzz[A-Za-z0-9]*\).*/\1/p' "$$folder"/*.go); do \
			echo "$$target in $$folder"; \
			go test -run '^$$' -fuzz "^$$target$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 1x "$$folder" || exit; \
		done; \
	done

# One package at a time, so that benchmarks do not compete for cores.
bench:
	go test -p 1 -run '^$$' -bench '$(BENCH)' -benchmem -timeout 0 ./...

cross:
	for platform in $(PLATFORMS); do GOOS=$${platform%/*} GOARCH=$${platform#*/} go build ./... || exit; done

generate:
	GOBIN="$(CURDIR)/$(TOOLS)" go install google.golang.org/protobuf/cmd/protoc-gen-go
	GOBIN="$(CURDIR)/$(TOOLS)" go install google.golang.org/grpc/cmd/protoc-gen-go-grpc@v$(PROTOC_GEN_GO_GRPC_VERSION)
	PATH="$(CURDIR)/$(TOOLS):$$PATH" protoc -I sdk/proto abl.proto \
		--go_out=. --go_opt=module=$(MODULE) --go-grpc_out=. --go-grpc_opt=module=$(MODULE)
	PATH="$(CURDIR)/$(TOOLS):$$PATH" protoc -I sdk/onnx/onnxpb onnx.proto \
		--go_out=. --go_opt=module=$(MODULE),Monnx.proto=$(MODULE)/sdk/onnx/onnxpb
	protoc -I sdk/proto abl.proto --python_out=python/abl_plugin --pyi_out=python/abl_plugin
	go generate ./...

# conda-forge's build arrives in seconds; compiling takes minutes.
$(GOLANGCI)/bin/golangci-lint:
ifneq ($(shell command -v micromamba),)
	micromamba create --yes --quiet --prefix "$(CURDIR)/$(GOLANGCI)" --channel conda-forge golangci-lint=$(GOLANGCI_LINT_VERSION)
else
	GOBIN="$(CURDIR)/$(@D)" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$(GOLANGCI_LINT_VERSION)
endif

# Without micromamba, goreleaser and zig must be on PATH.
$(RELEASER):
ifneq ($(shell command -v micromamba),)
	micromamba create --yes --quiet --prefix "$(abspath $@)" --channel conda-forge goreleaser=$(GORELEASER_VERSION) zig=$(ZIG_VERSION)
endif

$(VENV)/bin/mypy:
	python3 -m venv $(VENV)
	$(VENV)/bin/pip install --quiet ruff==$(RUFF_VERSION) mypy==$(MYPY_VERSION)

# conda-forge's build for the processor is 180 MB. Without it pip fetches PyPI's, with gigabytes of CUDA.
$(PYTORCH)/bin/pip:
ifneq ($(shell command -v micromamba),)
	micromamba create --yes --quiet --no-pyc --prefix "$(abspath $(PYTORCH))" --channel conda-forge \
		python=3.12 pip 'pytorch=$(PYTORCH_VERSION)=cpu_generic*'
else
	python3 -m venv $(PYTORCH)
endif

$(ONNX)/installed:
	python3 -m venv $(ONNX)
	$(ONNX)/bin/pip install --quiet --no-compile onnx==$(ONNX_VERSION) onnxruntime==$(ONNXRUNTIME_VERSION)
	touch $@
