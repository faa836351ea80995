# Each target sets up what it needs in a local virtual environment. ARGS reaches its command.
PYTHON ?= python3
VENV ?= .venv
EXTRAS ?= dev
# More requirements for a new environment, as in PINS=django==4.2
PINS ?=
SECONDS_EACH ?= 120

BIN := $(VENV)/bin
INSTALL := -m pip install --quiet --disable-pip-version-check
PYTEST := $(BIN)/python -m pytest --numprocesses auto --dist worksteal

# The peers that the benchmark runs have pins of their own, so they are kept apart.
BENCH_VENV := .venv-bench

# Where this is set, each worker that we start would compile the whole package again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: help demo test test-all lint format coverage docs bench chaos fuzz

help:
	@echo 'make demo      index a folder with real workers (ARGS=some/folder)'
	@echo 'make test      run the quick tests, on SQLite (ARGS="tests/cli -x")'
	@echo 'make test-all  run every test, on every database'
	@echo 'make lint      check style, types and imports'
	@echo 'make format    fix what ruff can'
	@echo 'make coverage  run the quick tests, and list the lines that they miss'
	@echo 'make docs      build the manual into build/site, and check its links'
	@echo 'make bench     measure Queuety beside its peers (ARGS=--help)'
	@echo 'make chaos     break workers and databases, and count the jobs (ARGS=--help)'
	@echo 'make fuzz      try random input on each parser (SECONDS_EACH=120)'

demo: $(VENV)/.has-core
	$(BIN)/python examples/demo.py $(ARGS)

test: $(VENV)/.has-$(EXTRAS)
	QUEUETY_TEST_DATABASES=sqlite $(PYTEST) -m 'not slow' $(ARGS)

test-all: $(VENV)/.has-$(EXTRAS)
	$(PYTEST) $(ARGS)

lint: $(VENV)/.has-$(EXTRAS)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy --strict src
	$(BIN)/lint-imports

format: $(VENV)/.has-$(EXTRAS)
	$(BIN)/ruff check --fix-only
	$(BIN)/ruff format

coverage: $(VENV)/.has-$(EXTRAS)
	QUEUETY_TEST_DATABASES=sqlite $(PYTEST) -m 'not slow' --cov --cov-report=term-missing:skip-covered $(ARGS)

docs: $(VENV)/.has-docs
	$(BIN)/mkdocs build --strict $(ARGS)

bench: $(BENCH_VENV)/.has-peers
	$(BENCH_VENV)/bin/python -m benchmarks $(ARGS)

chaos: $(VENV)/.has-$(EXTRAS)
	$(BIN)/python -m chaos $(ARGS)

fuzz: $(VENV)/.has-$(EXTRAS)
	QUEUETY_TEST_FUZZ_SECONDS=$(SECONDS_EACH) $(PYTEST) tests/fuzz $(ARGS)

# pip comes last, so a set-up that was cut short is done again.
$(BIN)/pip $(BENCH_VENV)/bin/pip:
	@$(PYTHON) -c 'import sys; sys.version_info < (3, 11) and sys.exit("Queuety needs Python 3.11 or later: try make PYTHON=python3.11")'
	$(PYTHON) -m venv $(@:/bin/pip=)

$(VENV)/.has-core: pyproject.toml | $(BIN)/pip
	$(BIN)/python $(INSTALL) --editable .
	@touch $@

$(VENV)/.has-docs: pyproject.toml | $(BIN)/pip
	$(BIN)/python $(INSTALL) --editable '.[docs]'
	@touch $@

$(VENV)/.has-$(EXTRAS): pyproject.toml | $(BIN)/pip
	$(BIN)/python $(INSTALL) --editable '.[$(EXTRAS)]' $(PINS:%='%')
	@touch $@

$(BENCH_VENV)/.has-peers: pyproject.toml benchmarks/requirements.txt | $(BENCH_VENV)/bin/pip
	$(BENCH_VENV)/bin/python $(INSTALL) --editable '.[postgres,mysql,dashboard]' -r benchmarks/requirements.txt
	@touch $@
