PYTHON ?= python3
BIN := .venv/bin

.PHONY: install test lint demo generated release-test bench torture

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

demo: install
	rm -rf build/demo
	$(BIN)/ledger demo build/demo

generated: install
	$(BIN)/python -m tests.generated

release-test: install
	$(BIN)/pytest -m release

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
