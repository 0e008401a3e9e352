# Each target installs what it needs, through scripts/with-tools.
WITH := $(CURDIR)/scripts/with-tools
TARGET_DIR := $(abspath $(or $(CARGO_TARGET_DIR),target))
NPM_INSTALL := npm ci --ignore-scripts --no-audit --no-fund

export POLDER_BIN := $(TARGET_DIR)/debug/polder
RELEASE_BIN := $(TARGET_DIR)/release/polder
# Plain cargo leaves the web app out where it cannot build it. Here that is an error.
export POLDER_WEB_APP := require

.PHONY: demo build release dist editor lint format bench record-release
.PHONY: test test-browser test-rust test-lake test-services test-samples
.PHONY: test-long test-faults test-conformance test-fuzz test-install test-spark

demo: build
	$(WITH) rust postgres -- $(POLDER_BIN) demo $(ARGS)

build:
	$(WITH) rust -- cargo build --locked

release:
	$(WITH) rust -- cargo build --locked --release

# Prints the archive's path.
dist: release
	$(WITH) rust -- scripts/dist $(RELEASE_BIN) $(TARGET_DIR)/dist

# What this version stores and answers, for the tests of all later ones.
record-release: build
	cd e2e && $(WITH) postgres python -- python -m releases.record

# The editor's bundle is committed, so this is needed only after a change in frontend/editor.
editor:
	cd frontend/editor && $(WITH) node -- sh -c '$(NPM_INSTALL) && npm run build'

# Two parts run at a time, the longest first, so whatever they would install or build is done first.
test: build
	$(WITH) rust postgres gitea python node chromium stores spark nginx oasdiff -- cargo test --locked --no-run
	$(MAKE) --jobs 2 --keep-going --output-sync=line test-rust test-browser test-services test-lake

test-browser:
	cd e2e && $(WITH) postgres gitea python node chromium -- npm test

test-rust:
	$(WITH) rust postgres gitea -- cargo test --locked

test-lake:
	cd e2e && $(WITH) python -- pytest lake
	cd e2e && $(WITH) postgres python nginx oasdiff -- pytest operations releases

test-services:
	cd e2e && $(WITH) stores postgres python -- pytest stores
	cd e2e && $(WITH) rust postgres gitea python -- pytest pipelines
	cd e2e && $(WITH) python spark -- pytest databricks -m smoke

# Needs tables that other projects wrote, which this repository does not hold: see docs/testing.md.
SAMPLES ?= ../shared/data/delta-tables.tar.gz
test-samples: build
	cd e2e && POLDER_SAMPLES=$(abspath $(SAMPLES)) $(WITH) python -- pytest samples

test-long: test-faults test-conformance test-fuzz test-spark test-install

test-faults: build
	cd e2e && $(WITH) stores postgres python -- pytest faults

test-conformance: build
	cd e2e && $(WITH) postgres python bubblewrap -- python -m conformance.enclosure -m pytest conformance -s

test-fuzz:
	cd e2e && $(WITH) rust cxx python -- python -m fuzz.run $(ARGS)

test-install: dist
	cd e2e && POLDER_ARCHIVE=$$(ls -t $(TARGET_DIR)/dist/*.tar.gz | head -1) \
		$(WITH) rust postgres python -- pytest install

test-spark: build
	cd e2e && $(WITH) python spark -- pytest long
	cd e2e && $(WITH) python spark stevin -- pytest databricks -m 'not smoke'
	cd e2e && $(WITH) postgres python spark node chromium -- npx playwright test --project databricks

# See docs/benchmarks.md.
bench: export POLDER_BIN := $(RELEASE_BIN)
bench: release
	cd e2e && $(WITH) python stevin -- python -m bench.validate
	cd e2e && $(WITH) postgres python -- python -m bench.drift
	cd e2e && $(WITH) postgres python -- python -m bench.routes
	cd e2e && $(WITH) python -- python -m bench.maintenance --polder $(RELEASE_BIN) $(ARGS)
	cd e2e && $(WITH) python stevin -- python -m bench.scan --polder $(RELEASE_BIN)
	cd e2e && $(WITH) postgres node chromium -- npx playwright test --project bench

lint:
	$(WITH) rust -- cargo fmt --all --check
	POLDER_WEB_APP=skip $(WITH) rust -- cargo clippy --locked --all-targets -- -D warnings
	$(WITH) rust -- cargo clippy --locked --package polder-frontend --target wasm32-unknown-unknown \
		--profile web-dev --target-dir $(TARGET_DIR)/web -- -D warnings
	cd e2e/fuzz && $(WITH) rust -- cargo fmt --check
	cd e2e/fuzz && $(WITH) rust -- cargo clippy --locked --no-default-features --target-dir $(TARGET_DIR) -- -D warnings
	cd e2e && $(WITH) python -- sh -c 'ruff check && ruff format --check && mypy'
	cd e2e && $(WITH) node -- sh -c 'npm run lint && npm run typecheck'
	cd frontend/editor && $(WITH) node -- sh -c '$(NPM_INSTALL) && npm run check'
	$(WITH) rust deny -- sh -c '$$POLDER_DENY --workspace --locked check licenses'
	$(WITH) python -- shellcheck scripts/* .ci/run
	$(WITH) actionlint python -- python e2e/lint_action.py
	$(WITH) compose -- sh -c 'POSTGRES_PASSWORD=x POLDER_SECRET_KEY=x $$POLDER_COMPOSE config --quiet'

format:
	$(WITH) rust -- cargo fmt --all
	cd e2e && $(WITH) python node -- sh -c 'ruff format && npm run format'
