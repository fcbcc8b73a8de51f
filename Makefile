TOOLS := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/numprove
NPM := node_modules/.package-lock.json
SOLVER := bin/z3-wasm/shim.cjs
SOLVER_INPUTS := bin/shim.json
BUNDLE := npx esbuild --bundle --platform=node --target=node20 --log-level=warning
VERSION := $(shell node -p 'require("./package.json").version')
GO_BUILD := CGO_ENABLED=0 go build -trimpath -buildvcs=false -ldflags='-s -w -X main.version=$(VERSION)'
# The last release, which the benchmarks are held against.
RELEASE := 12c645a
# The race detector needs a C compiler.
RACE = $(if $(filter 1,$(shell go env CGO_ENABLED)),$(if $(shell command -v $$(go env CC)),-race))

# The packages whose tests run goroutines side by side. Of the command's tests, a few do.
CONCURRENT := analysis/engine analysis/workspace lsp prover/kernel/solver
CONCURRENT_COMMANDS := 'TestVerdictsDependOnTheMeaningAlone/issuer|TestTranscripts/(files|mutate)|TestBar'

.PHONY: build demo bench test test-plain test-race soak lint test-editor test-nvim
.DELETE_ON_ERROR:

build: $(SOLVER)
	$(GO_BUILD) -o bin/ ./cmd/numprove

demo: build
	bin/numprove audit examples/store; test $$? -eq 1
	@echo
	bin/numprove prove examples/proved
	@echo
	bin/numprove prove --suggest examples/faulty/transfer.num; test $$? -eq 1

bench: build bin/numprove-$(RELEASE)
	go run ./internal/bench -release $(CURDIR)/bin/numprove-$(RELEASE) $(BENCH)

bin/numprove-$(RELEASE):
	source=$$(mktemp -d) && git archive $(RELEASE) | tar -x -C $$source && go -C $$source build -o $(CURDIR)/$@ ./cmd/numprove && rm -r $$source

test: $(SOLVER)
	.ci/install numscript
	$(MAKE) --jobs --keep-going --output-sync test-plain test-race
	node --test vscode-ext/test/*.test.mjs

# Tests keep little alive, so they collect less often. Lint runs vet.
GO_TEST := GOGC=400 GORACE=atexit_sleep_ms=0 go test -vet=off

test-plain:
	$(GO_TEST) $$(go list ./... | grep -v $(CONCURRENT:%=-e /%$$))

test-race:
	$(GO_TEST) $(RACE) $(CONCURRENT:%=./%)
	$(GO_TEST) $(RACE) -run $(CONCURRENT_COMMANDS) ./cmd/numprove

# The generated tests, on more inputs and new ones. `make soak SEED=n` repeats a run.
SEED := $(shell date +%s)
soak: $(SOLVER)
	@echo "seed $(SEED)"
	NUMPROVE_SEED=$(SEED) NUMPROVE_EFFORT=$(or $(EFFORT),10) go test -count=1 -timeout 1h ./...

lint: $(NPM)
	.ci/install golangci-lint actionlint
	go vet ./...
	go -C internal/interpreter24 vet
	GOOS=windows go vet ./...
	GOOS=darwin go vet ./prover/kernel/solver
	$(TOOLS)/bin/golangci-lint run
	cd internal/interpreter24 && $(TOOLS)/bin/golangci-lint run
	npx tsc --noEmit
	npx eslint
	sed -n '/^```yaml$$/,/^```$$/{/^```/!p;}' docs/ci.md | $(TOOLS)/bin/actionlint -stdin-filename docs/ci.md -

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
