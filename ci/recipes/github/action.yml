# Save as .github/actions/almanac/action.yml. publish.yml and sharded.yml show how to call it.
name: Publish the Almanac index
description: Indexes the checked-out commit, starting from the nearest published artifact, and publishes it.

inputs:
  archive:
    description: The URL of Almanac's release archive
    required: true
  archive-sha256:
    description: That archive's SHA-256
    required: true
  store:
    description: s3://BUCKET/PREFIX, with the AWS_* variables set, or a mounted folder
    required: true
  signing-key:
    description: The text of a minisign secret key; set ALMANAC_SIGN_PASSWORD if it has a password
    default: ""
  keep:
    description: How many of this repository's artifacts the store keeps
    default: "100"
  shard:
    description: K/N, to parse one slice into the folder `shards` and publish nothing
    default: ""
  shards:
    description: The folder, outside the checkout, for the slices of a sharded build
    default: ""

runs:
  using: composite
  steps:
    - name: Install Almanac
      shell: bash
      env:
        ARCHIVE: ${{ inputs.archive }}
        SHA256: ${{ inputs.archive-sha256 }}
      run: |
        cd "$RUNNER_TEMP"
        curl --fail --silent --show-error --location --retry 3 --output almanac.tar.gz "$ARCHIVE"
        echo "$SHA256  almanac.tar.gz" | sha256sum --check
        mkdir -p almanac
        tar --extract --file almanac.tar.gz --strip-components 1 --directory almanac
        echo "$PWD/almanac/bin" >>"$GITHUB_PATH"

    - name: Fetch history and a base
      shell: bash
      env:
        STORE: ${{ inputs.store }}
      run: |
        if [ "$(git rev-parse --is-shallow-repository)" = true ]; then
          git fetch --quiet --no-tags --unshallow origin "$(git rev-parse HEAD)"
        fi
        almanac pull --from "$STORE" --no-build || echo "Building without a base"

    - name: Build and publish
      shell: bash
      env:
        STORE: ${{ inputs.store }}
        SIGNING_KEY: ${{ inputs.signing-key }}
        KEEP: ${{ inputs.keep }}
        SHARD: ${{ inputs.shard }}
        SHARDS: ${{ inputs.shards }}
      run: |
        bases=()
        if [ -n "$SHARD" ]; then
          if [ -e .almanac/index.alm ]; then bases=(--base .almanac/index.alm); fi
          almanac-index build --rev HEAD "${bases[@]}" --shard "$SHARD" --out "${SHARDS:?}/${SHARD%/*}.alm"
          exit
        fi
        if [ -n "$SHARDS" ]; then
          for slice in "$SHARDS"/*.alm; do bases+=(--base "$slice"); done
        fi
        almanac-index build --rev HEAD "${bases[@]}"
        if [ -n "$SIGNING_KEY" ]; then
          almanac-index publish --to "$STORE" --keep "$KEEP" --sign <(echo "$SIGNING_KEY")
        else
          almanac-index publish --to "$STORE" --keep "$KEEP"
        fi
