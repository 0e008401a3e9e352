# Put POSTGRES_PASSWORD and POLDER_SECRET_KEY in .env first: see docs/running.md.
name: polder

x-polder: &polder
  build: .
  init: true
  restart: unless-stopped
  stop_grace_period: 20s
  environment:
    DATABASE_URL: postgres://polder@postgres/polder
    # Apart from the URL, where some characters would need escaping.
    PGPASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    POLDER_SECRET_KEY: ${POLDER_SECRET_KEY:?set it in .env, to at least 32 characters}
    # These are passed on if .env has them.
    POLDER_ALLOW_NETWORKS:
    POLDER_LOG_FORMAT:
    POLDER_OTHER_SECRET_KEYS:
    POLDER_PRUNE_AFTER_DAYS:
    POLDER_PUBLIC_URL:
    POLDER_TRUSTED_PROXIES:
  volumes:
    - lake:/lake
  depends_on:
    postgres:
      condition: service_healthy

services:
  postgres:
    image: postgres:18
    restart: unless-stopped
    environment:
      POSTGRES_USER: polder
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes:
      - postgres:/var/lib/postgresql
    healthcheck:
      # Over TCP, which the image's temporary first server does not answer.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=polder]
      interval: 2s
      retries: 30

  server:
    <<: *polder
    command: [serve, --workers, "0"]
    ports:
      - 127.0.0.1:8080:8080
    healthcheck:
      test: [CMD, curl, --fail, --silent, "http://127.0.0.1:8080/readyz"]
      interval: 10s

  worker:
    <<: *polder
    command: [worker]

volumes:
  lake:
  postgres:
