ROOT := $(abspath ../..)
TOOLS := $(ROOT)/.tools/bin
BUILT := $(ROOT)/bin/test
# NEOVIM=path tests another Neovim. ONLY=pattern runs the tests whose file or name matches.
NEOVIM ?= $(TOOLS)/nvim

MISSING = $(strip $(foreach tool,nvim stylua selene lua-language-server,$(if $(wildcard $(TOOLS)/$(tool)),,$(tool))))
IN_SANDBOX = AGENTD_TEST_BINARY=$(BUILT)/agentd SANDBOX=$(BUILT)/sandbox tests/isolated $(NEOVIM) --clean -l

.PHONY: test lint drive bench binaries

test:
ifeq ($(MISSING),)
	@$(MAKE) --no-print-directory --keep-going -j2 lint drive
else
	@echo "SKIPPED: the Neovim tests need $(MISSING); run make tools" >&2; [ "$$CI" != true ]
endif

lint:
	$(TOOLS)/stylua --check .
	$(TOOLS)/selene --quiet .
	@scratch=$$(mktemp -d); trap 'rm -rf "$$scratch"' EXIT; echo lua-language-server --check; \
	VIMRUNTIME=$$($(TOOLS)/nvim --clean --headless -c 'lua io.write(vim.env.VIMRUNTIME)' -c quit) \
	$(TOOLS)/lua-language-server --check=. --checklevel=Warning --logpath="$$scratch" --metapath="$$scratch" \
		>"$$scratch/out" || { cat "$$scratch/out"; exit 1; }

drive: binaries
	@$(IN_SANDBOX) tests/run.lua '$(ONLY)'

bench: binaries
	@$(IN_SANDBOX) tests/bench.lua

binaries:
	@cd $(ROOT) && CGO_ENABLED=0 go build -buildvcs=false -o $(BUILT)/ ./cmd/agentd ./internal/testrig/sandbox
