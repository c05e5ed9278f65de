PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: demo test lint bench chaos soak postgresql

demo: postgresql
	$(BIN)/patternmart demo $(ARGS)

test: $(VENV)/.installed-dev
	@[ -n "$$PATTERNMART_TEST_DB" ] || scripts/setup.sh postgresql $(VENV)
	$(BIN)/pytest $(ARGS)

lint: $(VENV)/.installed-dev $(VENV)/.installed-bench
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict runner migrations benchmarks

bench: postgresql $(VENV)/.installed-bench
	$(BIN)/python -m benchmarks $(ARGS)

chaos: $(VENV)/.installed
	@scripts/setup.sh postgresql $(VENV)
	PYTHONPATH=tests $(BIN)/python -m chaos $(ARGS)

soak: postgresql
	$(BIN)/python -m benchmarks.soak $(ARGS)

postgresql: $(VENV)/.installed
	@[ -n "$$PATTERNMART_DB" ] || scripts/setup.sh postgresql $(VENV)

$(VENV)/.installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	@touch $@

$(VENV)/.installed-%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[$*]'
	@touch $@ $(VENV)/.installed

$(BIN)/pip:
	@scripts/setup.sh venv $(VENV) $(PYTHON)
