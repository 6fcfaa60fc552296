# In place of publish.yml, for a repository that takes one runner too long to parse.
name: Almanac

on:
  push:
    branches: [main]

permissions:
  contents: read

env:
  AWS_ACCESS_KEY_ID: ${{ secrets.ALMANAC_AWS_ACCESS_KEY_ID }}
  AWS_SECRET_ACCESS_KEY: ${{ secrets.ALMANAC_AWS_SECRET_ACCESS_KEY }}
  AWS_REGION: ${{ vars.ALMANAC_AWS_REGION }}
  # Only for another model than the packaged one: it gives the download its own rate limit at the hub.
  HF_TOKEN: ${{ secrets.HF_TOKEN }}

jobs:
  parse:
    runs-on: ubuntu-latest
    strategy:
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v7
      - uses: ./.github/actions/almanac
        with:
          archive: ${{ vars.ALMANAC_ARCHIVE }}
          archive-sha256: ${{ vars.ALMANAC_ARCHIVE_SHA256 }}
          store: ${{ vars.ALMANAC_STORE }}
          shard: ${{ matrix.shard }}/${{ strategy.job-total }}
          shards: ${{ runner.temp }}/shards
      - uses: actions/upload-artifact@v7
        with:
          name: almanac-shard-${{ matrix.shard }}
          path: ${{ runner.temp }}/shards
          retention-days: 1

  publish:
    needs: parse
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v8
        with:
          pattern: almanac-shard-*
          path: ${{ runner.temp }}/shards
          merge-multiple: true
      - uses: ./.github/actions/almanac
        with:
          archive: ${{ vars.ALMANAC_ARCHIVE }}
          archive-sha256: ${{ vars.ALMANAC_ARCHIVE_SHA256 }}
          store: ${{ vars.ALMANAC_STORE }}
          signing-key: ${{ secrets.ALMANAC_SIGNING_KEY }}
          shards: ${{ runner.temp }}/shards
