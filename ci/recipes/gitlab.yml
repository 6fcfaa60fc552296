# Paste into .gitlab-ci.yml, and set these CI/CD variables:
#   ALMANAC_ARCHIVE, ALMANAC_ARCHIVE_SHA256   the URL of Almanac's release archive, and its hash
#   ALMANAC_STORE                             s3://BUCKET/PREFIX, with the AWS_* variables, or a mounted folder
#   ALMANAC_SIGNING_KEY                       optional, of type File: a minisign secret key
#   HF_TOKEN                                  optional: for downloading another model than the packaged one
almanac:
  image: buildpack-deps:trixie-scm
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  variables:
    GIT_DEPTH: "0"
  script:
    - tools=$(mktemp -d)
    - curl --fail --silent --show-error --location --retry 3 --output "$tools/almanac.tar.gz" "$ALMANAC_ARCHIVE"
    - echo "$ALMANAC_ARCHIVE_SHA256  $tools/almanac.tar.gz" | sha256sum --check
    - tar --extract --file "$tools/almanac.tar.gz" --strip-components 1 --directory "$tools"
    - export PATH="$tools/bin:$PATH"
    - almanac pull --no-build || echo "Building without a base"
    - almanac-index build --rev HEAD
    - almanac-index publish --to "$ALMANAC_STORE" --keep 100 ${ALMANAC_SIGNING_KEY:+--sign "$ALMANAC_SIGNING_KEY"}
