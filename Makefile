PYTHON ?= python3
BIN := .venv/bin

.PHONY: install test lint gits-test demo generated release-test pythons-test bench torture browser-test

install: .venv/installed

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

test: lint
	$(BIN)/pytest --numprocesses auto

# GITS lists the folders of the gits to use. The first default is this machine's.
NEWEST_GIT := build/newest-git
GITS ?= $(dir $(shell command -v git)) $(NEWEST_GIT)/bin
STORE_TESTS := tests/store tests/hosted tests/hooks tests/handler tests/operations tests/torture tests/compatibility
gits-test: install $(filter $(NEWEST_GIT)/bin,$(GITS))
	@set -e; for folder in $(abspath $(GITS)); do \
		"$$folder/git" --version; \
		PATH="$$folder:$$PATH" $(BIN)/pytest --numprocesses auto $(STORE_TESTS); \
	done

$(NEWEST_GIT)/bin:
	micromamba create --yes --quiet --prefix $(abspath $(NEWEST_GIT)) --channel conda-forge git

demo: install
	rm -rf build/demo
	$(BIN)/ledger demo build/demo

generated: install
	$(BIN)/python -m tests.generated

release-test: install
	$(BIN)/pytest -m release

# PYTHONS names interpreters that are neither on the PATH nor in pyenv.
pythons-test: install
	PYTHONS='$(PYTHONS)' $(BIN)/pytest -m pythons

# ONLY names some of the measures, as in `make bench ONLY="warm replay"`.
bench: install
	$(BIN)/pip install --quiet --editable '.[bench]'
	$(BIN)/python -m compileall -q ledger events projections hooks
	$(BIN)/python -m benchmarks $(ONLY)

# SIZE is in percent of the full run.
SIZE ?= 100
SEED ?= 1
torture: install
	$(BIN)/python -m tests.torture --size $(SIZE) --seed $(SEED)

# The browser's program, if it is not called chromium.
CHROMIUM ?= chromium
AS_ROOT = $(if $(filter 0,$(shell id -u)),,sudo)
browser-test: install
	$(BIN)/pip install --quiet --editable '.[browser]'
	@command -v '$(CHROMIUM)' >/dev/null \
		|| { command -v apt-get && $(AS_ROOT) apt-get update && $(AS_ROOT) apt-get install --yes chromium; } \
		|| { echo 'Install Chromium, or name a browser: make browser-test CHROMIUM=google-chrome' >&2; exit 1; }
	CHROMIUM='$(CHROMIUM)' $(BIN)/pytest -m browser
