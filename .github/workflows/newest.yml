name: Newest CLIs

on:
  schedule:
    - cron: "17 5 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  newest:
    name: ${{ matrix.cli.package }} on ${{ matrix.os }}
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-15]
        cli:
          - { kind: claude, package: "@anthropic-ai/claude-code" }
          - { kind: codex, package: "@openai/codex" }
          - { kind: pi, package: "@earendil-works/pi-coding-agent" }
          - { kind: gemini, package: "@google/gemini-cli" }
          - { kind: opencode, package: opencode-ai }
          - { kind: opencode, package: "@opencode/cli" }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/setup
      - name: Run the checks on the newest version
        env:
          KIND: ${{ matrix.cli.kind }}
          PACKAGE: ${{ matrix.cli.package }}
        run: |
          version=$(npm view "$PACKAGE" version)
          make matrix KIND="$KIND" VERSION="$version"
      - name: Keep the recordings of what failed
        if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.cli.kind }}-${{ matrix.os }}-${{ strategy.job-index }}
          path: bin/matrix
