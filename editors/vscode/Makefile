ROOT := $(abspath ../..)
export PATH := $(CURDIR)/node_modules/.bin:$(ROOT)/.tools/bin:$(PATH)

# Through env, because an old make looks a simple command up on the PATH that it was started with.
BUNDLE := env esbuild --bundle --platform=node --target=node20 --log-level=warning
E2E := test/isolate node --test --test-concurrency=1 --test-reporter=spec out/test/e2e/*.test.js
INSTALLED := node_modules/.package-lock.json
PLATFORM = $(shell node -p 'process.platform + "-" + process.arch')
OUT ?= $(ROOT)/dist/agentd$(if $(TARGET),-$(TARGET)).vsix

.PHONY: package test lint unit e2e bench bench-large screenshots format test-bundles test-package

# make package [TARGET=linux-x64 BINARY=path/to/agentd] [VERSION=1.2.3] [OUT=file.vsix]
# Each package has a folder of its own, so that several can be made at once.
package: out/extension.js
	@test "$(if $(TARGET),1)" = "$(if $(BINARY),1)" || { echo "give both TARGET and BINARY, or neither" >&2; exit 2; }
	@set -e; stage=$$(mktemp -d); trap 'rm -rf "$$stage"' EXIT; \
	mkdir -p "$$stage/out" "$(dir $(abspath $(OUT)))"; \
	cp -R package.json README.md media "$(ROOT)/LICENSE" "$$stage"; \
	for library in $$(npm ls --omit dev --all --parseable | tail -n +2); do \
		printf '\nout/extension.js may include %s.\n\n' "$${library##*/}"; cat "$$library"/[Ll][Ii][Cc][Ee][Nn]*; \
	done >"$$stage/ThirdPartyNotices.txt"; \
	cp out/extension.js out/page.js "$$stage/out"; \
	$(if $(BINARY),mkdir "$$stage/bin"; install -m 755 "$(BINARY)" "$$stage/bin/agentd";) \
	cd "$$stage"; touch .vscodeignore; \
	rm -f "$(abspath $(OUT))"; \
	vsce package $(if $(VERSION),$(VERSION) --no-update-package-json) $(if $(TARGET),--target $(TARGET)) \
		--no-dependencies --allow-missing-repository --out "$(abspath $(OUT))" | tail -n 1; \
	test -s "$(abspath $(OUT))"

# Of the scenes in VS Code, this runs only the quick ones.
test: $(INSTALLED)
	@$(MAKE) --no-print-directory -j2 lint unit test-package
	@QUICK=1 $(E2E)

lint: $(INSTALLED)
	env tsc
	env eslint --max-warnings 0 src test
	env prettier --log-level warn --check src test

format: $(INSTALLED)
	env prettier --log-level warn --write src test package.json eslint.config.mjs

unit: test-bundles
	env node --test --test-reporter=spec out/test/unit/*.test.js

# make e2e [SCENE='regular expression for names'] [ROUNDS=5]
e2e: test-bundles test-package
	$(E2E)

bench bench-large screenshots: test-bundles test-package
	test/isolate node out/test/e2e/$@.js

test-bundles: $(INSTALLED)
	@$(BUNDLE) --packages=external --outdir=out/test test/unit/*.test.ts $(addprefix test/e2e/,editor.test.ts features.test.ts bench.ts bench-large.ts screenshots.ts)

test-package: out/extension.js
	cd $(ROOT) && CGO_ENABLED=0 go build -buildvcs=false -o $(CURDIR)/out/ ./cmd/agentd ./internal/testrig/sandbox
	@$(MAKE) --no-print-directory package TARGET=$(PLATFORM) BINARY=out/agentd OUT=out/test.vsix

out/extension.js: $(INSTALLED) $(wildcard src/*.ts)
	$(BUNDLE) --minify --platform=browser --target=es2022 --outfile=out/page.js src/page.ts
	$(BUNDLE) --minify --keep-names --external:vscode --outfile=$@ src/extension.ts

$(INSTALLED): package-lock.json
	npm ci --ignore-scripts --prefer-offline
