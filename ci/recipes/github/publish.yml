# Save as .github/workflows/almanac.yml, and set the variables and secrets that it names.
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
  publish:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: ./.github/actions/almanac
        with:
          archive: ${{ vars.ALMANAC_ARCHIVE }}
          archive-sha256: ${{ vars.ALMANAC_ARCHIVE_SHA256 }}
          store: ${{ vars.ALMANAC_STORE }}
          signing-key: ${{ secrets.ALMANAC_SIGNING_KEY }}
