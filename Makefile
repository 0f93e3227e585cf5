# Each target installs what it needs into .venv. All it takes is Python 3.11 or later.
PYTHON ?= python3
# Test processes. They mostly wait, and each has servers of its own.
JOBS ?= 3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt -e

.PHONY: help demo serve test lint wheel

help:
	@echo "make demo    play sample conversations through the pipeline"
	@echo "make serve   keep a server running (options: ARGS='--kafka local')"
	@echo "make test    run the tests on real Postgres and Kafka (options: ARGS='-k replay')"
	@echo "make lint    check style, types and import boundaries"
	@echo "make wheel   check that the package runs once installed outside the checkout"

demo serve: .venv/installed
	@exec $(BIN)/turnlog $@ $(ARGS)

test: .venv/installed-dev
	@$(BIN)/python tests/console/browser.py
	$(BIN)/pytest --numprocesses $(JOBS) --dist loadfile $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

wheel: .venv/installed-dev
	.ci/wheel

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Turnlog needs Python 3.11 or later: try make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) .
	@touch $@

.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) '.[dev]'
	@touch $@ .venv/installed
