version: "2"

run:
  allow-parallel-runners: true

linters:
  default: standard
  enable:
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
