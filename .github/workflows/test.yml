name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v7
      # The version in Cargo.toml's `rust-version`, so that a new release's lints do not fail an old commit.
      - run: rustup toolchain install 1.95 --profile minimal --component rustfmt,clippy && rustup default 1.95
      - uses: actions/cache@v6
        with:
          path: ~/.cache/almanac
          key: almanac-${{ runner.os }}-${{ hashFiles('Cargo.lock', 'ci/**/requirements.txt') }}
          restore-keys: almanac-${{ runner.os }}-
      - run: ci/test

  other-systems:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v7
      - run: rustup toolchain install 1.95 --profile minimal --component clippy && rustup default 1.95
      - run: ci/check-targets
