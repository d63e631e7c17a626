# Twelve executions of every kind, on four machines. Copy this to .github/workflows/.
name: jriffle

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

env:
  # The git URL that you get jriffle from. It stands here because a pull request from a fork gets no repository variables.
  JRIFFLE_GIT_URL: https://github.com/OWNER/jriffle

jobs:
  install:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: 21
      - name: Build jriffle
        run: cargo install --locked --root . --git "$JRIFFLE_GIT_URL" jriffle
      - uses: actions/upload-artifact@v4
        with:
          name: jriffle-binary
          path: bin/jriffle

  shard:
    needs: install
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: 21
      - uses: actions/download-artifact@v5
        with:
          name: jriffle-binary
          path: ${{ runner.temp }}
      - name: Run this shard
        env:
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
        # Exit 1 means findings, which the report job judges.
        run: |
          chmod +x "$RUNNER_TEMP/jriffle"
          "$RUNNER_TEMP/jriffle" test --runs 12 --shard "$SHARD" --out jriffle-results || [ $? -eq 1 ]
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: jriffle-shard-${{ matrix.shard }}
          path: jriffle-results
          overwrite: true

  report:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      # For jriffle.toml and the baseline.
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v5
        with:
          pattern: jriffle-{binary,shard-*}
          path: ${{ runner.temp }}
      - name: Merge the shards
        run: |
          chmod +x "$RUNNER_TEMP/jriffle-binary/jriffle"
          "$RUNNER_TEMP/jriffle-binary/jriffle" report --out jriffle-results "$RUNNER_TEMP"/jriffle-shard-*
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: jriffle-report
          path: jriffle-results
          overwrite: true
