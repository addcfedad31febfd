name: Newest CLIs

on:
  schedule:
    - cron: "17 5 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  packages:
    runs-on: ubuntu-24.04
    outputs:
      clis: ${{ steps.list.outputs.clis }}
    steps:
      - uses: actions/checkout@v5
      - id: list
        name: List each CLI's packages, less the retired ones
        run: |
          clis=$(grep -v ' retired$' aca/*/npm.txt | jq -Rcn '[inputs | capture("^aca/(?<kind>[^/]+)/npm.txt:(?<package>[^ ]+)")]')
          echo "clis=$clis" >>"$GITHUB_OUTPUT"

  newest:
    needs: packages
    name: ${{ matrix.cli.package }} on ${{ matrix.os }}
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-15]
        cli: ${{ fromJSON(needs.packages.outputs.clis) }}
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
