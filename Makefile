# Each target sets up what it needs in a local virtual environment. ARGS reaches its command.
PYTHON ?= python3
VENV ?= .venv
EXTRAS ?= dev

BIN := $(VENV)/bin
INSTALL := -m pip install --quiet --disable-pip-version-check

# The peers that the benchmark runs have pins of their own, so they are kept apart.
BENCH_VENV := .venv-bench

# Where this is set, each worker that we start would compile the whole package again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: help demo test lint format bench chaos

help:
	@echo 'make demo     index a folder with real workers (ARGS=some/folder)'
	@echo 'make test     run the tests (ARGS="tests/cli -x")'
	@echo 'make lint     check style, types and imports'
	@echo 'make format   fix what ruff can'
	@echo 'make bench    measure Queuety beside its peers (ARGS=--help)'
	@echo 'make chaos    break workers and databases, and count the jobs (ARGS=--help)'

demo: $(VENV)/.has-core
	$(BIN)/python examples/demo.py $(ARGS)

test: $(VENV)/.has-$(EXTRAS)
	$(BIN)/python -m pytest --numprocesses auto --dist worksteal $(ARGS)

lint: $(VENV)/.has-$(EXTRAS)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy --strict src
	$(BIN)/lint-imports

format: $(VENV)/.has-$(EXTRAS)
	$(BIN)/ruff check --fix-only
	$(BIN)/ruff format

bench: $(BENCH_VENV)/.has-peers
	$(BENCH_VENV)/bin/python -m benchmarks $(ARGS)

chaos: $(VENV)/.has-$(EXTRAS)
	$(BIN)/python -m chaos $(ARGS)

# pip comes last, so a set-up that was cut short is done again.
$(BIN)/pip $(BENCH_VENV)/bin/pip:
	@$(PYTHON) -c 'import sys; sys.version_info < (3, 11) and sys.exit("Queuety needs Python 3.11 or later: try make PYTHON=python3.11")'
	$(PYTHON) -m venv $(@:/bin/pip=)

$(VENV)/.has-core: pyproject.toml | $(BIN)/pip
	$(BIN)/python $(INSTALL) --editable .
	@touch $@

$(VENV)/.has-$(EXTRAS): pyproject.toml | $(BIN)/pip
	$(BIN)/python $(INSTALL) --editable '.[$(EXTRAS)]'
	@touch $@

$(BENCH_VENV)/.has-peers: pyproject.toml benchmarks/requirements.txt | $(BENCH_VENV)/bin/pip
	$(BENCH_VENV)/bin/python $(INSTALL) --editable '.[postgres,mysql,dashboard]' -r benchmarks/requirements.txt
	@touch $@
