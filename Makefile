PYTHON ?= python3
VENV ?= .venv
ifeq ($(OS),Windows_NT)
BIN := $(VENV)/Scripts
else
BIN := $(VENV)/bin
endif
INSTALLED := $(VENV)/installed
NODE_MODULES := tests/clients/node_modules

.PHONY: demo test lint clients install

demo: $(INSTALLED)
	$(BIN)/python examples/demo.py

test: $(INSTALLED)
	$(BIN)/python -m pytest -q

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The TypeScript SDK's clients and the MCP Inspector against a real server. Needs Node 20 or later.
clients: $(INSTALLED) $(NODE_MODULES)/installed
	node tests/clients/run.js $(BIN)/homein

install: $(INSTALLED)

$(INSTALLED): pyproject.toml constraints.txt
	@$(PYTHON) -c "import sys; sys.exit(None if sys.version_info >= (3, 11) else 'homein needs Python 3.11 or later: make PYTHON=python3.11')"
	test -f $(VENV)/pyvenv.cfg || $(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt -e ".[dev]"
	touch $@

$(NODE_MODULES)/installed: tests/clients/package.json
	cd tests/clients && npm install --ignore-scripts --no-package-lock --no-audit --no-fund --loglevel=error
	touch $@
