# Builds the files of a release, and publishes none of them. See docs/release.md.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  binaries:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.os }}
    steps:
      # The binaries embed text files, which must be the same on every platform.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: 17
      - name: Install the Rust version that Cargo.toml names
        run: rustup default "$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)"
      - run: scripts/package --archive-only --out dist
      - run: scripts/check-archive dist/*.tar.gz
      - uses: actions/upload-artifact@v4
        with:
          name: archive-${{ matrix.os }}
          path: dist/*.tar.gz
          if-no-files-found: error

  bundle:
    needs: binaries
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: 17
      - uses: actions/download-artifact@v5
        with:
          pattern: archive-*
          merge-multiple: true
          path: archives
      - name: Build the plugins and the testkit
        run: |
          mkdir binaries
          tar -xzf archives/*-linux-x86_64.tar.gz -C binaries --strip-components 1
          scripts/package --documented --binaries binaries --out dist
          cp archives/*.tar.gz dist
          (cd dist && sha256sum -- *.tar.gz >SHA256SUMS)
      - name: Sign the bundle for Maven Central
        run: scripts/central-bundle dist
        env:
          PROJECT_URL: ${{ github.server_url }}/${{ github.repository }}
          SCM_URL: ${{ github.server_url }}/${{ github.repository }}.git
          DEVELOPER_NAME: ${{ vars.DEVELOPER_NAME }}
          DEVELOPER_EMAIL: ${{ vars.DEVELOPER_EMAIL }}
          SIGNING_KEY: ${{ secrets.SIGNING_KEY }}
          SIGNING_PASSPHRASE: ${{ secrets.SIGNING_PASSPHRASE }}
      - uses: actions/upload-artifact@v4
        with:
          name: release
          path: |
            dist/*.tar.gz
            dist/*.zip
            dist/SHA256SUMS
          if-no-files-found: error
