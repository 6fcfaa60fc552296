# Builds the programs on each system, packs them, and tries each package where it belongs. It publishes nothing: the
# packages are the run's artifact `dist`.
name: Release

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
  build:
    strategy:
      matrix:
        include:
          - { target: x86_64-unknown-linux-gnu, runner: ubuntu-24.04 }
          - { target: aarch64-unknown-linux-gnu, runner: ubuntu-24.04-arm }
          - { target: aarch64-apple-darwin, runner: macos-15 }
          - { target: x86_64-pc-windows-msvc, runner: windows-2025 }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    env:
      TARGET: ${{ matrix.target }}
      LIBZ_SYS_STATIC: "1"
      # The wheel's tag promises this version.
      MACOSX_DEPLOYMENT_TARGET: "11.0"
      # So that Windows needs no Visual C++ runtime.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v7
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - name: Build for glibc 2.17, with the C++ library linked in
        if: runner.os == 'Linux'
        run: |
          python3 -m venv "$RUNNER_TEMP/zig"
          export PATH="$RUNNER_TEMP/zig/bin:$PATH"
          pip install cargo-zigbuild==0.24.1 ziglang==0.15.2
          cargo zigbuild --release --locked --package almanac --package almanac-index --target "$TARGET.2.17"
      - name: Build
        if: runner.os != 'Linux'
        run: cargo build --release --locked --package almanac --package almanac-index --target "$TARGET"
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: |
            target/${{ matrix.target }}/release/almanac
            target/${{ matrix.target }}/release/almanac-index
            target/${{ matrix.target }}/release/*.exe
          if-no-files-found: error
          retention-days: 1

  pack:
    needs: build
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v7
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - uses: actions/download-artifact@v8
        with:
          pattern: "*-*-*"
          path: ${{ runner.temp }}/programs
      - name: Pack
        env:
          ALMANAC_RELEASE_URL: ${{ github.server_url }}/${{ github.repository }}/releases/download/${{ github.ref_name }}
          HF_TOKEN: ${{ secrets.HF_TOKEN }}
        run: |
          # An artifact keeps no permissions.
          chmod +x "$RUNNER_TEMP"/programs/*/*
          systems=()
          for folder in "$RUNNER_TEMP"/programs/*; do systems+=("${folder##*/}=$folder"); done
          ci/package "${systems[@]}"
      - uses: actions/upload-artifact@v7
        with:
          name: dist
          path: dist

  try:
    needs: pack
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, windows-2025]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - uses: actions/download-artifact@v8
        with:
          name: dist
          path: dist
      - run: python -m pip install --requirement ci/packaging/requirements.txt
      - run: python ci/packaging/try_packages.py dist
