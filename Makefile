PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint docs benchmarks install typing-tree

demo: install
	$(BIN)/sensemill demo

test: install
	$(BIN)/python -m pytest -q --numprocesses 2 --dist loadfile

lint: install typing-tree
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy -p sensemill
	cd build/typing && ../../$(BIN)/lint-imports --no-cache ../../pyproject.toml

docs: install
	$(BIN)/python docs/generate.py

BENCHMARKS := wikitext wiki_command wiki_memory rulings "rulings_scale --characters 2500" citations citation_graph \
	senses senses_speed "senses_scale 10000000 1" datasets refresh search_quality search_scale search_senses \
	"embedding --headnotes 700 --rulings 20" similar relations enrich pretrain_encoder pretrain standard

benchmarks: install
	$(BIN)/python -m pip install --quiet --editable ".[peers]"
	for script in $(BENCHMARKS); do echo "== $$script"; $(BIN)/python -m benchmarks.$$script || exit; done

install: .venv/installed

.venv/installed: pyproject.toml
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@

# The five source folders install as one package; mypy and import-linter need to see that shape.
typing-tree:
	rm -rf build/typing && mkdir -p build/typing
	cp -Rp app build/typing/sensemill
	cp -Rp flows infra schemas tasks build/typing/sensemill
