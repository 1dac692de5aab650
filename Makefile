PYTHON ?= python3
BIN := .venv/bin
# uv is several times as quick as pip, but does not read pip's settings, such as a mirror.
install = $(BIN)/uv pip install -q -p .venv -c pins.txt -e $1 || $(BIN)/pip install -q -c pins.txt -e $1
# Where it is set, every start would compile all its modules again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test pytest lint snapshots bench recall truth pins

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

# make bench [ENTRIES=1000] [BASELINE=../another-checkout] [PARTS="index search"] [CLONES=folder]
bench: .venv/.run
	$(BIN)/python tests/benchmarks/speed.py $(if $(ENTRIES),--entries $(ENTRIES)) \
		$(if $(BASELINE),--baseline "$(BASELINE)") $(if $(CLONES),--clones "$(CLONES)") \
		$(if $(PARTS),--parts $(PARTS))

# make recall DATA=locomo.json [SEMANTIC=1]
recall: .venv/.run
	$(BIN)/python tests/benchmarks/recall.py "$(DATA)" $(if $(SEMANTIC),--semantic)

# make truth CLONES=folder LABELS=labels.tsv [MOVED=1] [LIST=1] [FINISHED=file] [WEEKS=folder]
truth: .venv/.run
	$(BIN)/python tests/benchmarks/truth.py "$(CLONES)" "$(LABELS)" \
		$(if $(FINISHED),--finished "$(FINISHED)") $(if $(WEEKS),--weeks "$(WEEKS)") \
		$(if $(MOVED),--moved) $(if $(LIST),--list)

pins:
	$(PYTHON) -m venv --clear .venv
	$(BIN)/pip install -q uv -e '.[dev]'
	$(BIN)/pip freeze --exclude-editable > pins.txt

$(BIN)/pip:
	$(PYTHON) -m venv .venv
	-$(BIN)/pip install -q -c pins.txt uv

.venv/.run: pyproject.toml pins.txt | $(BIN)/pip
	$(call install,.)
	@touch $@

.venv/.dev: pyproject.toml pins.txt | $(BIN)/pip
	$(call install,'.[dev]')
	@touch $@ .venv/.run
