PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip --quiet --disable-pip-version-check
SOURCE := localdost reviews watches
# The tests of dependency installs need uv, which the dev lock brings.
export PATH := $(PATH):$(CURDIR)/$(BIN)

.PHONY: run test test-full test-clis fuzz bench bench-runs lint lock

run: .venv/installed
	$(BIN)/localdost serve --demo $(if $(PORT),--port $(PORT))

test: .venv/installed-dev
	$(BIN)/pytest -n auto --maxprocesses 4

test-full: .venv/installed-dev
	$(BIN)/pytest -n 2 -m 'slow and not optin'
	$(BIN)/pytest -n 2 -p tests.on_postgres

# Downloads the Claude Code and Codex CLIs (several hundred MB) and drives them against local servers.
test-clis: .venv/installed-dev
	npm install --prefix .venv/model-clis --no-audit --no-fund @anthropic-ai/claude-code@2.1.358 @openai/codex@0.177.4
	MODEL_CLIS=$(CURDIR)/.venv/model-clis/node_modules/.bin $(BIN)/pytest -m optin

# make fuzz [TARGET=area.name] [FOR=120]. atheris has wheels for Linux on x86_64.
fuzz: .venv/installed-dev
	$(PIP) install atheris
	$(BIN)/python -m tests.fuzz.run $(TARGET) $(if $(FOR),--seconds $(FOR))

# make bench REPO=path [HEAD=rev] installs the peers and times them beside localdost.
bench: .venv/installed
	$(BIN)/python benchmarks/speed.py $(REPO) $(if $(HEAD),--head $(HEAD))

# make bench-runs APPS='path path' [FAULTS=50]. Each is a clean clone with its .venv or node_modules.
bench-runs: .venv/installed
	$(BIN)/python benchmarks/runs.py $(APPS) $(if $(FAULTS),--faults $(FAULTS))

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python manage.py makemigrations --check --dry-run

# Needs uv. The locks name versions and hashes, and no index.
lock:
	uv pip compile -q --universal --python-version 3.11 --generate-hashes --no-header --no-annotate --no-emit-package pip \
		--group build pyproject.toml -o requirements.lock
	uv pip compile -q --universal --python-version 3.11 --generate-hashes --no-header --no-annotate --no-emit-package pip \
		--group build --group dev --all-extras -c requirements.lock pyproject.toml -o requirements-dev.lock

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "localdost needs Python 3.11 or newer: run make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/installed: requirements.lock | $(BIN)/python
	@echo "Installing localdost into .venv. This takes a minute, once."
	$(PIP) install --no-deps --use-pep517 -r requirements.lock
	$(PIP) install --no-deps --no-build-isolation -e .
	$(BIN)/python -m compileall -q -x 'shop-files|evals/fixtures' $(SOURCE)
	@touch $@

.venv/installed-dev: requirements-dev.lock .venv/installed
	$(PIP) install --no-deps -r requirements-dev.lock
	@touch $@
