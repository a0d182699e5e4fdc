PYTHON ?= $(shell command -v python3.11 || command -v python3)
BIN := .venv/bin
INSTALLED := .venv/installed
INSTALLED_DEV := .venv/installed-dev

.PHONY: demo picture test lint

demo: $(INSTALLED)
	$(BIN)/neurohaul run demo

# The picture at the top of the README.
picture: $(INSTALLED)
	$(BIN)/neurohaul run demo --gif --out build/picture
	cp build/picture/replay.gif docs/images/demo.gif

test: $(INSTALLED_DEV)
	$(BIN)/pytest -n auto --dist worksteal

lint: $(INSTALLED_DEV)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

$(BIN)/python:
	$(PYTHON) -m venv .venv

$(INSTALLED): pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	touch $@

$(INSTALLED_DEV): pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".[dev]"
	touch $@ $(INSTALLED)
