name: CI

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  ci:
    runs-on: ubuntu-24.04
    timeout-minutes: 180
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      # scripts/with-tools installs the rest with it. The runner has Java, Maven, Node.js and Go.
      - uses: mamba-org/setup-micromamba@v2
      - name: Make room for the build
        run: sudo rm -rf /usr/local/lib/android /usr/share/dotnet
      - name: Fetch the sample tables
        run: scripts/fetch-samples "$RUNNER_TEMP/delta-tables.tar.gz"
      - run: .ci/run
        env:
          SAMPLES: ${{ runner.temp }}/delta-tables.tar.gz
