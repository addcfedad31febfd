version: "2"

run:
  allow-parallel-runners: true

linters:
  default: standard
  enable:
    - depguard
    - errorlint
    - forbidigo
    - misspell
    - nolintlint
    - revive
    - unconvert
    - usestdlibvars
    - wastedassign
  disable:
    - govet # make lint runs go vet, which shares the compiler's cache
  settings:
    depguard:
      rules:
        only-cmd-knows-every-cli:
          files: ["!$test", "!**/cmd/**", "!**/internal/testrig/**"]
          deny: [{pkg: agentd/aca/all, desc: take an aca.Set from the caller}]
        only-cmd-runs-the-daemon:
          files: ["!**/cmd/**"]
          deny: [{pkg: agentd/internal/daemon$, desc: talk to it through rpc}]
        the-core-names-no-cli:
          files: ["**/holder/*.go", "**/internal/agent/*.go", "**/internal/daemon/*.go", "**/internal/conversation/*.go", "!$test"]
          deny: [{pkg: agentd/aca/, desc: a CLI is known only through the package aca}]
        the-rules-do-no-io:
          list-mode: strict
          files: ["**/internal/agent/*.go", "**/internal/state/*.go", "!$test"]
          allow: [cmp, fmt, reflect, slices, strconv, strings, syscall, time, golang.org/x/sys/unix,
            agentd/aca$, agentd/holder, agentd/internal/client/display, agentd/internal/state, agentd/rpc, agentd/store]
        nothing-below-knows-the-rules:
          files: ["!**/internal/daemon/**"]
          deny: [{pkg: agentd/internal/agent, desc: only the daemon steps an agent}]
    errorlint:
      errorf: false
    forbidigo:
      forbid:
        - pattern: ^(syscall|unix)\.Kill$
          msg: use the sandbox's Signal, which refuses a process that the test did not start
    revive:
      rules:
        - name: context-as-argument
          arguments: [{allowTypesBefore: "*testing.T,*testing.B,testing.TB"}]
        - name: error-return
        - name: exported
          arguments: [disableStutteringCheck, disableChecksOnMethods]
        - name: indent-error-flow
        - name: package-comments
        - name: receiver-naming
        - name: unreachable-code
  exclusions:
    presets:
      - std-error-handling
    rules:
      - linters: [forbidigo]
        path-except: ^e2e/
    paths:
      - node_modules

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
