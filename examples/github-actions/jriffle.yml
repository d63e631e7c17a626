# The loop of docs/ci.md. Copy this to .github/workflows/, and name the baseline in jriffle.toml.
name: jriffle

on:
  pull_request:
  merge_group:
  push:
    branches: [main]
  schedule:
    - cron: "17 3 * * 1"

permissions:
  contents: read

env:
  # The git URL that you get jriffle from. It stands here because a pull request from a fork gets no repository variables.
  JRIFFLE_GIT_URL: https://github.com/OWNER/jriffle

jobs:
  gate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: 21
      # Change the key to upgrade jriffle.
      - uses: actions/cache@v4
        id: binary
        with:
          path: ~/.cargo/bin/jriffle
          key: jriffle-binary-1
      - if: steps.binary.outputs.cache-hit != 'true'
        run: cargo install --locked --git "$JRIFFLE_GIT_URL" jriffle
      - name: Build, and try the listed tests again
        run: jriffle gate --out "$RUNNER_TEMP/gate"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: gate
          path: ${{ runner.temp }}/gate/gate.xml
          overwrite: true

  history:
    needs: gate
    # A pull request's own mistakes would look like flaky tests.
    if: ${{ !cancelled() && github.ref == 'refs/heads/main' }}
    # Each job starts from the store that the one before it has saved.
    concurrency: jriffle-history
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: 21
      - uses: actions/cache@v4
        id: binary
        with:
          path: ~/.cargo/bin/jriffle
          key: jriffle-binary-1
      - if: steps.binary.outputs.cache-hit != 'true'
        run: cargo install --locked --git "$JRIFFLE_GIT_URL" jriffle
      - uses: actions/cache/restore@v4
        with:
          path: ~/history.db
          key: jriffle-history-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: jriffle-history-
      - uses: actions/download-artifact@v5
        with:
          name: gate
          path: ${{ runner.temp }}/run-${{ github.run_number }}
      - name: Add this run
        run: jriffle history --store ~/history.db --write-baseline --out jriffle-results "$RUNNER_TEMP/run-$GITHUB_RUN_NUMBER"
      - uses: actions/cache/save@v4
        with:
          path: ~/history.db
          key: jriffle-history-${{ github.run_id }}-${{ github.run_attempt }}
      - name: Explain the flaky tests, and prove patches
        if: github.event_name == 'schedule'
        # Exit 1 means findings, or findings with no patch.
        run: |
          jriffle history --store ~/history.db --format json >"$RUNNER_TEMP/history.json"
          jq -e 'any(.tests[]; .status == "flaky")' "$RUNNER_TEMP/history.json" || exit 0
          jriffle debug --from ~/history.db --out jriffle-results || [ $? -eq 1 ]
          jriffle fix --out jriffle-results || [ $? -eq 1 ]
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: jriffle-results
          path: |
            jriffle-results
            jriffle-baseline.txt
          overwrite: true
