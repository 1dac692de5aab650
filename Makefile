PYTHON ?= python3
BIN := .venv/bin
# Only what is imported gets compiled, and only once.
PIP := $(BIN)/pip install -q --no-compile
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test pytest lint snapshots bench recall pins

demo: .venv/.run
	@$(BIN)/memtend demo

test: .venv/.dev
	@$(MAKE) --no-print-directory -j2 lint pytest

pytest: .venv/.dev
	$(BIN)/pytest -q -n auto --dist worksteal

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Look at the new pictures before you commit them.
snapshots: .venv/.dev
	$(BIN)/pytest -q tests/tui/test_snapshots.py --snapshot-update

bench: .venv/.run
	$(BIN)/python tests/benchmarks/speed.py $(ENTRIES)

# make recall DATA=locomo.json [SEMANTIC=1]
recall: .venv/.run
	$(BIN)/python tests/benchmarks/recall.py "$(DATA)" $(if $(SEMANTIC),--semantic)

pins:
	$(PYTHON) -m venv --clear .venv
	$(PIP) -e '.[dev]'
	$(BIN)/pip freeze --exclude-editable > pins.txt

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/.run: pyproject.toml pins.txt | $(BIN)/pip
	$(PIP) -c pins.txt -e .
	@touch $@

.venv/.dev: pyproject.toml pins.txt | $(BIN)/pip
	$(PIP) -c pins.txt -e '.[dev]'
	@touch $@ .venv/.run
