# Save as .github/workflows/almanac-review.yml, and set the two variables that it names.
# It writes the review of a pull request to the job's summary, and fails if the change broke something.
name: Almanac review

on: pull_request

permissions:
  contents: read

jobs:
  review:
    runs-on: ubuntu-latest
    steps:
      # This checks out the pull request's merge with its base, which is the first parent.
      - uses: actions/checkout@v7
        with:
          fetch-depth: 200

      - name: Install Almanac
        shell: bash
        env:
          ARCHIVE: ${{ vars.ALMANAC_ARCHIVE }}
          SHA256: ${{ vars.ALMANAC_ARCHIVE_SHA256 }}
        run: |
          cd "$RUNNER_TEMP"
          curl --fail --silent --show-error --location --retry 3 --output almanac.tar.gz "$ARCHIVE"
          echo "$SHA256  almanac.tar.gz" | sha256sum --check
          mkdir -p almanac
          tar --extract --file almanac.tar.gz --strip-components 1 --directory almanac
          echo "$PWD/almanac/bin" >>"$GITHUB_PATH"

      - name: Review
        shell: bash
        run: |
          almanac-index build --model none
          {
            echo "## Almanac's review"
            echo
            # Each line becomes an item of a list, and whatever the repository wrote stays text.
            almanac change-risk HEAD --fail-on broken |
              sed -E -e '/^$/d' -e 's/[][\\`*_<>#|~@&$]/\\&/g' -e 's/^ */&- /'
          } | tee --append "$GITHUB_STEP_SUMMARY"
