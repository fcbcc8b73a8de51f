TOOLS := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/numprove
NPM := node_modules/.package-lock.json
SOLVER := bin/z3-wasm/shim.cjs
SOLVER_INPUTS := bin/shim.json
BUNDLE := npx esbuild --bundle --platform=node --target=node20 --log-level=warning
VERSION := $(shell node -p 'require("./package.json").version')
GO_BUILD := CGO_ENABLED=0 go build -trimpath -buildvcs=false -ldflags='-s -w -X main.version=$(VERSION)'
# The race detector needs a C compiler.
RACE = $(if $(filter 1,$(shell go env CGO_ENABLED)),$(if $(shell command -v $$(go env CC)),-race))

.PHONY: build demo bench test lint test-editor test-nvim
.DELETE_ON_ERROR:

build: $(SOLVER)
	$(GO_BUILD) -o bin/ ./cmd/numprove

demo: build
	bin/numprove prove examples/proved
	@echo
	bin/numprove prove --suggest examples/faulty/transfer.num; test $$? -eq 1

bench: build
	go run ./internal/bench $(BENCH)

test: $(SOLVER)
	.ci/install numscript
	go test $(RACE) -timeout 30m ./...
	node --test vscode-ext/test/*.test.mjs

lint: $(NPM)
	.ci/install golangci-lint
	go vet ./...
	GOOS=windows go vet ./prover/kernel/solver
	$(TOOLS)/bin/golangci-lint run
	npx tsc --noEmit
	npx eslint

test-nvim: build
	.ci/install nvim
	PATH="$(CURDIR)/bin:$$PATH" XDG_STATE_HOME="$(CURDIR)/bin/state" $(TOOLS)/nvim/bin/nvim --headless --clean -n -l testdata/nvim/scene.lua

test-editor: test-nvim vsix
	.ci/install chromium code-server
	NUMPROVE_CODE_SERVER=$(TOOLS)/code-server node --test --test-concurrency=1 vscode-ext/test/editor/*.test.mjs

$(NPM): package-lock.json
	npm ci --no-global --include=dev --ignore-scripts --no-audit --no-fund

$(SOLVER): $(wildcard solver-shim/*.ts) $(NPM) Makefile
	mkdir -p $(@D)
	cp node_modules/z3-solver/build/z3-built.wasm node_modules/z3-solver/LICENSE.txt $(@D)/
	$(BUNDLE) solver-shim/shim.ts --outfile=$@ --metafile=$(SOLVER_INPUTS)

include packaging/package.mk
