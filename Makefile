export CGO_ENABLED ?= 0
# Property tests repeat themselves, except in a soak.
export RAPID_SEED ?= 1

EDITORS := $(dir $(wildcard editors/*/Makefile))

# The packages whose goroutines run in the test's own process. That leaves out the parsers, the
# emulator and the rules, which have none, and the users of the sandbox, whose work is done in the agentd binary.
RACED = $(shell go list -f '{{.ImportPath}} {{.TestImports}} {{.XTestImports}}' ./... | \
	awk '!/^agentd\/(aca|e2e|internal\/(agent|state|review|git\/undo|terminal\/(screen|rows)))/ && !/agentd\/internal\/testrig[] ]/ && !/\[\] \[\]/ { print $$1 }')

.PHONY: build generate demo test test-go test-editors matrix settings macos race soak fuzz lint tools bench recording vsix dist clean

build:
	CGO_ENABLED=0 go build -o bin/agentd ./cmd/agentd

demo: build
	bin/agentd demo

# The tools install while Go compiles.
test:
	@$(MAKE) --no-print-directory -j2 tools build
	@$(MAKE) --no-print-directory --keep-going test-go test-editors

# .ci/run leaves the raced packages out here, so that no test runs twice.
test-go:
	go test -timeout 15m $(if $(SKIP_RACED),$(filter-out $(RACED),$(shell go list ./...)),./...)

test-editors:
	@failed=0; for editor in $(EDITORS); do $(MAKE) -C $$editor test || failed=1; done; exit $$failed

# make matrix KIND=codex VERSION=0.142.3 CHECK='draft|resume' narrows it. JOBS versions run at a time.
JOBS ?= 2
matrix:
	@scripts/tools agents versions
	@scripts/matrix $(KIND)$(if $(VERSION),@$(VERSION))
	@cd e2e/conformance && go test -run TestMatrix -timeout 0 -parallel $(JOBS) \
		-matrix '$(CURDIR)/bin/matrix' -kind '$(KIND)' -version '$(VERSION)' -check '$(CHECK)' $(if $(PATIENCE),-patience $(PATIENCE))

# The real CLIs with their users' themes, keys, hooks and ways of starting.
settings:
	@scripts/tools agents old versions
	go test -tags settings -count 1 -timeout 1h ./e2e/settings

# The tag is described in internal/system/platform.
macos:
	@scripts/tools agents
	scripts/loaded go test -tags likemacos -count 1 -timeout 1h ./e2e/conformance -run TestConformance
	scripts/loaded go test -tags likemacos -count 1 -timeout 1h ./e2e/macos -all

race:
	CGO_ENABLED=1 GORACE=atexit_sleep_ms=0 go test -race -timeout 15m $(RACED)
	CGO_ENABLED=1 go build -race -buildvcs=false -o bin/race/agentd ./cmd/agentd
	AGENTD_TEST_BINARY=$(CURDIR)/bin/race/agentd go test ./e2e/faults -run 'NoMessageIsLost|EverySubscriber'

SEED ?= $(shell date +%s)
soak:
	@scripts/tools agents oracles
	AGENTD_TEST_SOAK=1 AGENTD_TEST_SEED=$(SEED) go test -v -count 1 -timeout 2h ./e2e/faults ./e2e/delivery
	AGENTD_TEST_SOAK=1 go test -count 1 -timeout 1h ./e2e/resume ./e2e/review ./e2e/landing ./e2e/worktrees ./e2e/undo ./e2e/replies ./e2e/questions ./e2e/conversation ./e2e/search ./e2e/handoff ./e2e/sessions ./e2e/limits ./e2e/mcp ./e2e/manual
	AGENTD_TEST_SEED=$(SEED) go test -v -count 1 ./internal/agent -run QueueFollows -histories 100000
	RAPID_SEED=$(SEED) go test -count 1 -timeout 1h ./internal/daemon -run QueueFollows -rapid.checks 2000
	RAPID_SEED=$(SEED) go test -v -count 1 -timeout 1h ./internal/git/undo -run RandomHistories -rapid.checks 150

# Go fuzzes one target at a time.
FUZZTIME ?= 20000x
fuzz:
	@failed=0; for file in $$(git grep -l '^func Fuzz' -- '*_test.go'); do \
		for target in $$(sed -n 's/^func \(Fuzz[A-Za-z0-9]*\).*/\1/p' $$file); do \
			echo "=== $$file $$target"; \
			go test ./$$(dirname $$file) -run '^$$' -fuzz "^$$target\$$" -fuzztime $(FUZZTIME) || failed=1; \
		done; \
	done; exit $$failed

# The linter's cache holds paths, so one that is shared with another checkout reports that one's files.
lint:
	scripts/tools lint
	go vet ./...
	GOLANGCI_LINT_CACHE=$(CURDIR)/bin/lint-cache .tools/bin/golangci-lint run
	.tools/bin/actionlint

# The editors' types come from the declarations in rpc.
generate:
	go run ./rpc/internal/wiregen

tools:
	scripts/tools

# make bench ROWS='Turns|Echo' runs only those benchmarks of e2e/bench. The table alone goes to stdout.
ROWS ?= .
bench:
	@scripts/tools agents oracles >&2
	@scripts/dist binary bin/bench/agentd
	@rm -f bin/bench/table.md
	@AGENTD_TEST_BINARY=$(CURDIR)/bin/bench/agentd go test ./e2e/bench -run '^$$' -bench '$(ROWS)' -benchtime 1x -timeout 30m \
		-table $(CURDIR)/bin/bench/table.md >&2
	@cat bin/bench/table.md

# The README's animation, from e2e/manual/testdata/loop.tape.
recording:
	@scripts/tools agents recording
	go test -tags recording -count 1 ./e2e/manual -run Recording

vsix:
	$(MAKE) -C editors/vscode package

dist:
	scripts/dist

clean:
	rm -rf bin dist
