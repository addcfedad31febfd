export CGO_ENABLED ?= 0

EDITORS := $(dir $(wildcard editors/*/Makefile))

.PHONY: build demo test test-go test-editors race lint tools clean

build:
	CGO_ENABLED=0 go build -o bin/agentd ./cmd/agentd

demo: build
	bin/agentd demo

# The tools install while Go compiles.
test:
	@$(MAKE) --no-print-directory -j2 tools build
	@$(MAKE) --no-print-directory --keep-going test-go test-editors

test-go:
	go test -timeout 15m ./...

test-editors:
	@failed=0; for editor in $(EDITORS); do $(MAKE) -C $$editor test || failed=1; done; exit $$failed

# A package whose tests use the sandbox does its work in the agentd binary, where the detector is not.
race:
	CGO_ENABLED=1 go test -race -timeout 15m $$(go list -f '{{.ImportPath}} {{.TestImports}} {{.XTestImports}}' ./... | \
		awk '!/agentd\/internal\/testrig[] ]/ && !/\[\] \[\]/ { print $$1 }')

lint:
	scripts/tools lint
	go vet ./...
	.tools/bin/golangci-lint run

tools:
	scripts/tools

clean:
	rm -rf bin dist
