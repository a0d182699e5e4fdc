PYTHON ?= $(shell command -v python3.11 || command -v python3)
BIN := .venv/bin
INSTALLED := .venv/installed
INSTALLED_DEV := .venv/installed-dev

.PHONY: demo pictures test lint

demo: $(INSTALLED)
	$(BIN)/neurohaul run demo

# The README's pictures.
pictures: $(INSTALLED)
	$(BIN)/neurohaul run demo --gif --out build/picture
	cp build/picture/replay.gif docs/images/demo.gif
	$(BIN)/neurohaul compare routing_demo --vary policy.routing=shortest,fastest --out build/routing
	cp build/routing/comparison.png docs/images/routing.png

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
