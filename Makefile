export CGO_ENABLED ?= 0

EDITORS := $(dir $(wildcard editors/*/Makefile))

# The packages whose goroutines run in the test's own process. That leaves out the parsers,
# which have none, and the users of the sandbox, whose work is done in the agentd binary.
RACED = $(shell go list -f '{{.ImportPath}} {{.TestImports}} {{.XTestImports}}' ./... | \
	awk '!/^agentd\/(aca|e2e)/ && !/agentd\/internal\/testrig[] ]/ && !/\[\] \[\]/ { print $$1 }')

.PHONY: build demo test test-go test-editors race lint tools bench dist clean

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

race:
	CGO_ENABLED=1 GORACE=atexit_sleep_ms=0 go test -race -timeout 15m $(RACED)

lint:
	scripts/tools lint
	go vet ./...
	.tools/bin/golangci-lint run

tools:
	scripts/tools

# make bench ROWS='Turns|Echo' runs only those benchmarks of e2e/bench. The table alone goes to stdout.
ROWS ?= .
bench:
	@scripts/tools agents >&2
	@scripts/dist binary bin/bench/agentd
	@rm -f bin/bench/table.md
	@AGENTD_TEST_BINARY=$(CURDIR)/bin/bench/agentd go test ./e2e/bench -run '^$$' -bench '$(ROWS)' -benchtime 1x -timeout 30m \
		-table $(CURDIR)/bin/bench/table.md >&2
	@cat bin/bench/table.md

dist:
	scripts/dist

clean:
	rm -rf bin dist
