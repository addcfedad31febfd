name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: test-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-15]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # the upgrade test builds earlier releases
      - uses: ./.github/actions/setup
      - name: Install what takes root
        if: runner.os == 'Linux'
        run: test -x /usr/sbin/sshd || { sudo apt-get update && sudo apt-get install --yes openssh-server; }
      - run: make test
      - if: runner.os == 'Linux' && !cancelled()
        run: make lint
