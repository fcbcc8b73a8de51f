TOOLS := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/numprove
NPM := node_modules/.package-lock.json
SOLVER := bin/z3-wasm/shim.cjs
BUNDLE := npx esbuild --bundle --platform=node --target=node20 --log-level=warning
PLATFORM = $(shell node -p 'process.platform + "-" + process.arch')
# The race detector needs a C compiler.
RACE = $(if $(filter 1,$(shell go env CGO_ENABLED)),$(if $(shell command -v $$(go env CC)),-race))

.PHONY: build demo test lint vsix test-editor
.DELETE_ON_ERROR:

build: $(SOLVER)
	CGO_ENABLED=0 go build -trimpath -ldflags='-s -w' -o bin/ ./cmd/numprove

demo: build
	bin/numprove prove examples/proved
	@echo
	bin/numprove prove --suggest examples/faulty/transfer.num; test $$? -eq 1

test: $(SOLVER)
	.ci/install numscript
	go test $(RACE) ./...
	node --test vscode-ext/test/*.test.mjs

lint: $(NPM)
	.ci/install golangci-lint
	go vet ./...
	GOOS=windows go vet ./prover/solver
	$(TOOLS)/bin/golangci-lint run
	npx tsc --noEmit
	npx eslint

vsix: build
	rm -rf vscode-ext/bin
	mkdir -p dist vscode-ext/bin
	cp -R bin/numprove$(shell go env GOEXE) bin/z3-wasm vscode-ext/bin/
	cp LICENSE vscode-ext/
	$(BUNDLE) vscode-ext/src/extension.ts --external:vscode --outfile=vscode-ext/dist/extension.js
	cd vscode-ext && npx vsce package --no-dependencies --allow-missing-repository \
		--target $(PLATFORM) --out ../dist/numprove.vsix

test-editor: vsix
	.ci/install chromium code-server
	NUMPROVE_CODE_SERVER=$(TOOLS)/code-server node --test --test-concurrency=1 vscode-ext/test/editor/*.test.mjs

$(NPM): package-lock.json
	npm ci --ignore-scripts --no-audit --no-fund

$(SOLVER): $(wildcard solver-shim/*.ts) $(NPM)
	mkdir -p $(@D)
	cp node_modules/z3-solver/build/z3-built.wasm node_modules/z3-solver/LICENSE.txt $(@D)/
	$(BUNDLE) solver-shim/shim.ts --outfile=$@
