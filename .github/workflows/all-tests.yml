# Runs what is too slow for each commit: every test, and the compilation for macOS and Windows.
name: all tests

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 180
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: 17
      # The scripts install the other JDKs, the build tools and the linters with it.
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: scripts/test --strict --all
