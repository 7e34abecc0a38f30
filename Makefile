PYTHON ?= $(firstword $(foreach name,python3 python3.14 python3.13 python3.12 python3.11 python,$(shell \
	$(name) -c 'import sys; (3, 11) <= sys.version_info < (3, 15) and print("$(name)")' 2>/dev/null)))
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt -e

.PHONY: chat test lint studio schema

# make chat ARGS="bank --conversation c1"
chat: .venv/.core
	@$(BIN)/handrail chat $(ARGS)

test: .venv/.dev
	$(BIN)/pytest -n 2 $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

studio: .venv/.dev
	$(BIN)/langgraph dev

schema: .venv/.core
	$(BIN)/python -c 'from handrail.project.files import schema; print(schema(), end="")' > docs/agent.schema.json

$(BIN)/pip:
	@test -n "$(PYTHON)" || { echo "Handrail needs Python 3.11 to 3.14. Set PYTHON to it."; exit 1; }
	$(PYTHON) -m venv .venv

.venv/.core: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing into .venv, which takes a minute or two the first time." >&2
	@$(INSTALL) . >&2
	@touch $@

.venv/.dev: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) ".[dev,studio]"
	@touch $@ .venv/.core
