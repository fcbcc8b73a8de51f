# The packages. Platforms are named as Node and VS Code name them.
ALL_PLATFORMS := linux-x64 linux-arm64 darwin-x64 darwin-arm64 win32-x64 win32-arm64
HOST := $(shell node -p 'process.platform + "-" + process.arch')
PLATFORMS := $(ALL_PLATFORMS)
NOTICES := go run ./packaging/notices

goos = $(subst win32,windows,$(word 1,$(subst -, ,$1)))
goarch = $(subst x64,amd64,$(word 2,$(subst -, ,$1)))
exe = $(if $(filter win32-%,$1),.exe)
binary = dist/npm/numprove-$1$(call exe,$1)

.PHONY: release package vsix npm-files extension test-install FORCE
.SECONDEXPANSION:

package: $(PLATFORMS:%=dist/numprove-%.vsix)
	$(MAKE) npm-files
	npm pack --ignore-scripts --loglevel=warn --pack-destination dist

vsix: dist/numprove-$(HOST).vsix build
	cp $< dist/numprove.vsix

release:
	$(MAKE) test-install TESTED="$(ALL_PLATFORMS)"

TESTED := $(HOST)
test-install:
	$(MAKE) package PLATFORMS="$(TESTED)"
	.ci/install z3 unzip
	NUMPROVE_PLATFORMS="$(TESTED)" node --test --test-concurrency=1 packaging/test/*.test.mjs

# Go knows best whether a binary is up to date.
$(foreach platform,$(sort $(ALL_PLATFORMS) $(HOST)),$(call binary,$(platform))): dist/npm/numprove-%: FORCE
	GOOS=$(call goos,$*) GOARCH=$(call goarch,$(basename $*)) $(GO_BUILD) -o $@ ./cmd/numprove

# What npm's `prepare` builds. A binary that an earlier build left is rebuilt, so none is packed stale.
npm-files: $(call binary,$(HOST)) $(wildcard dist/npm/numprove-*) $(SOLVER)
	cp -R bin/z3-wasm dist/npm/
	$(BUNDLE) packaging/launcher.ts --banner:js='#!/usr/bin/env node' --outfile=dist/npm/launcher.cjs
	$(NOTICES) dist/npm/numprove-* $(SOLVER_INPUTS) > dist/npm/THIRD-PARTY-NOTICES.txt

extension: $(NPM)
	$(BUNDLE) vscode-ext/src/extension.ts --external:vscode --outfile=vscode-ext/dist/extension.js --metafile=bin/extension.json

dist/numprove-%.vsix: $$(call binary,$$*) $(SOLVER) extension
	rm -rf $@.d
	cp -R vscode-ext $@.d
	rm -rf $@.d/bin
	mkdir $@.d/bin
	cp LICENSE $@.d/
	cp -R bin/z3-wasm $@.d/bin/
	cp $< $@.d/bin/numprove$(call exe,$*)
	$(NOTICES) $< $(SOLVER_INPUTS) bin/extension.json > $@.d/bin/THIRD-PARTY-NOTICES.txt
	cd $@.d && ../../node_modules/.bin/vsce package $(VERSION) --no-git-tag-version --no-update-package-json \
		--no-dependencies --allow-missing-repository --target $* --out ../$(@F)
	rm -rf $@.d
