ROOT := $(abspath ../..)
TOOLS := $(ROOT)/.tools/bin
BUILT := $(ROOT)/bin/test
PICTURES := $(ROOT)/bin/pictures
# NEOVIM=path tests another Neovim. ONLY=pattern runs the tests whose file or name matches.
NEOVIM ?= $(TOOLS)/nvim

MISSING = $(strip $(foreach tool,nvim stylua selene lua-language-server,$(if $(wildcard $(TOOLS)/$(tool)),,$(tool))))
IN_SANDBOX = AGENTD_TEST_BINARY=$(BUILT)/agentd SANDBOX=$(BUILT)/sandbox tests/isolated $(NEOVIM) --clean -l

.PHONY: test lint drive bench pictures binaries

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

# Each step of a day's work, light and dark, as bin/pictures/*.png.
pictures: binaries
	@rm -rf $(PICTURES) && mkdir -p $(PICTURES)
	@PICTURES=$(PICTURES) $(IN_SANDBOX) tests/run.lua '^day'
	@for page in $(PICTURES)/*.html; do \
		tests/isolated $(TOOLS)/chromium --headless --no-sandbox --disable-gpu --hide-scrollbars --window-size=1100,720 \
			--user-data-dir=$(PICTURES)/profile --screenshot="$${page%.html}.png" "file://$$page" >/dev/null 2>&1; \
	done

binaries:
	@cd $(ROOT) && CGO_ENABLED=0 go build -buildvcs=false -o $(BUILT)/ ./cmd/agentd ./internal/testrig/sandbox
