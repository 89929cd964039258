PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
PROJECTS := $(patsubst %/cards,%,$(wildcard examples/*/cards docs/*/cards)) .
export PATH := $(CURDIR)/$(BIN):$(PATH)

.PHONY: cards check test windows bench record record-speed record-tests lock

cards: .venv/.runtime  ## Build every project's cards and posts.
	@set -e; for project in $(PROJECTS); do printf '%s: ' $$project; $(BIN)/evicard -C $$project build; done

# --rerun counts the tests again if the code has changed, and fails only if the README's figure would.
check: .venv/.dev  ## What CI asks: every receipt, card and post still holds.
	@set -e; for project in $(PROJECTS); do printf '%s: ' $$project; $(BIN)/evicard -C $$project check --rerun; done

test: .venv/.dev .venv/.axe  ## Lint, types and tests.
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest -n auto

windows: .venv/.dev  ## The tutorial and the tests of tests/windows/suite.txt, on a Windows Python under Wine.
	bash .ci/windows

bench: .venv/.peers  ## Speed beside the peers, as ratios. Needs Node.js, jq, and 65 GB of temporary space.
	$(BIN)/python benchmarks/batches.py $(BENCH_OPTIONS)
	$(BIN)/python benchmarks/rebuilds.py
	$(BIN)/python benchmarks/data.py

record: record-speed record-tests  ## Capture new receipts for the README and the performance page.

# Timings are dated: they are true of one machine on one day.
record-speed: .venv/.peers
	$(BIN)/evicard capture bench --update --dated --exit-code --attach build/bench.json -- python benchmarks/batches.py --json build/bench.json $(BENCH_OPTIONS)
	$(BIN)/evicard capture rebuilds --update --dated --exit-code -- python benchmarks/rebuilds.py
	$(BIN)/evicard capture data --update --dated --exit-code -- python benchmarks/data.py
	$(BIN)/evicard capture commands --update --dated --exit-code -- python benchmarks/commands.py
	$(BIN)/evicard capture readers --update --dated --exit-code -- python benchmarks/readers.py
	$(BIN)/evicard capture inputs --update --dated --exit-code -- python benchmarks/inputs.py
	$(BIN)/evicard build

# The file that is left out has a test for each public sample, and a lone clone has none of those.
record-tests: .venv/.dev
	$(BIN)/evicard capture suite --update -- pytest --collect-only -qq --ignore tests/reports/test_more_reports.py
	$(BIN)/evicard build

lock: .venv/.dev  ## Resolve the development dependencies again.
	$(BIN)/uv pip compile -q --universal --python-version 3.11 --no-header --no-annotate --group dev pyproject.toml -o requirements-dev.txt

.venv/.runtime: pyproject.toml requirements-dev.txt
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install -q -c requirements-dev.txt -e .
	$(BIN)/python -m compileall -q src
	@touch $@

.venv/.dev: .venv/.runtime
	$(BIN)/python -m pip install -q -r requirements-dev.txt
	@touch $@

# Without npm, the tests of accessibility and of MDX skip.
.venv/.axe: .venv/.runtime tests/site/package.json
	@if command -v npm >/dev/null; then npm install --prefix tests/site --silent --no-audit --no-fund && touch $@; fi

.venv/.peers: .venv/.dev benchmarks/peers/requirements.txt benchmarks/peers/package-lock.json
	$(BIN)/python -m pip install -q -r benchmarks/peers/requirements.txt
	cd benchmarks/peers && npm ci --no-audit --no-fund
	@touch $@
