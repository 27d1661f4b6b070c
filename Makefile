# Every target installs what it needs into .venv. ARGS goes to the command: make serve ARGS="--port 8000".

PYTHON ?= python3
ARGS ?=
# The version that the shipped models were trained with. It is installed only when .venv has no torch, so that a CPU
# or CUDA build of your choice stays.
TORCH ?= torch==2.13.0

BIN := .venv/bin
PIP := $(BIN)/python -m pip --disable-pip-version-check
LEAN_LLAMA := -DLLAVA_BUILD=OFF -DCMAKE_PROJECT_llama.cpp_INCLUDE='$(CURDIR)/llama.cmake'

.PHONY: serve install dev browser test lint format docs extension bench

serve: install
	$(BIN)/prism-local serve $(ARGS)

install: .venv/base.stamp

dev: .venv/dev.stamp

browser: dev
	@sh tests/support/install-browser.sh $(BIN)/python

test: dev browser node_modules/.package-lock.json
	$(BIN)/python -m pytest $(ARGS)

lint: dev node_modules/.package-lock.json
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	npm run lint
	npm run typecheck

format: dev
	$(BIN)/ruff check --select I --fix .
	$(BIN)/ruff format .

docs: install
	$(BIN)/python tests/support/cli_reference.py

extension: install
	$(BIN)/python -m prism_local.system.extension_zips dist

bench: dev
	$(BIN)/python -m prism_train.bench $(ARGS)

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(None if sys.version_info >= (3, 11) else \
		"prism-local needs Python 3.11 or later. Name one, as in: make serve PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/base.stamp: pyproject.toml | $(BIN)/pip
	$(PIP) install --prefer-binary --editable .
	@touch $@

.venv/dev.stamp: pyproject.toml | $(BIN)/pip
	$(PIP) show --quiet torch 2>/dev/null || $(PIP) install $(TORCH)
	CMAKE_ARGS="$(LEAN_LLAMA) $$CMAKE_ARGS" $(PIP) install --editable '.[mine,index,tables,ray,train,bench,dev]'
	@touch $@ .venv/base.stamp

node_modules/.package-lock.json: package-lock.json
	npm ci --no-audit --no-fund
