# The HTTP server alone: it needs an artifact, and no checkout, git, model or indexer.
# Build from the repository's root:  docker build --file query/Dockerfile --tag almanac .
FROM rust:1.95-slim-trixie AS build
WORKDIR /source
COPY . .
RUN cargo build --release --locked --package almanac

FROM gcr.io/distroless/cc-debian13:nonroot
COPY --from=build /source/target/release/almanac /usr/local/bin/almanac
EXPOSE 8080
# Mount the artifact's folder at /data, not the file: a mounted file does not follow a rename.
ENTRYPOINT ["almanac", "--index", "/data/index.alm", "serve", "--http", "0.0.0.0:8080"]
