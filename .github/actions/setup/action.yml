name: Set up
description: Installs Go, npm and micromamba, from which scripts/tools gets the rest.
runs:
  using: composite
  steps:
    - uses: actions/setup-go@v6
      with:
        go-version-file: go.mod
    - uses: actions/setup-node@v6
      with:
        node-version: 22
    - uses: mamba-org/setup-micromamba@v3
      with:
        init-shell: none
    - name: Let the tests make their namespaces
      if: runner.os == 'Linux'
      shell: bash
      run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
