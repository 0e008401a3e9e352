FROM rust:1.95-bookworm AS build
RUN rustup target add wasm32-unknown-unknown
WORKDIR /src
COPY . .
RUN --mount=type=cache,target=/usr/local/cargo/registry \
    --mount=type=cache,target=/src/target \
    POLDER_WEB_APP=require cargo build --release --locked --bin polder \
    && cp target/release/polder /usr/local/bin/

FROM debian:bookworm-slim
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates curl git openssh-client \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --create-home polder \
    && install --directory --owner polder /data /lake
COPY --from=build /usr/local/bin/polder /usr/local/bin/
USER polder
ENV POLDER_DATA_DIR=/data POLDER_LISTEN=0.0.0.0:8080
EXPOSE 8080
ENTRYPOINT ["polder"]
CMD ["serve"]
