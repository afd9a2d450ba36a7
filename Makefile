# Every target is a short call of `course`, jupyter or pytest; `make -n TARGET` shows it.

PYTHON ?= python3
COPY ?= my-course

ifeq ($(notdir $(CONDA_PREFIX)),descent)
# The environment from environment.yml is active, and has everything.
export PATH := $(CONDA_PREFIX)/bin:$(PATH)
BIN := "$(CONDA_PREFIX)/bin"
else
export PATH := $(CURDIR)/.venv/bin:$(PATH)
BIN := .venv/bin
COURSE := .venv/.course
DEV := .venv/.dev
endif

# In a container root is often the only user, and Jupyter will not start as root unless told.
AS_ROOT := $(if $(filter 0,$(shell id -u)),--allow-root)
# The tests start Python hundreds of times, so let it keep its bytecode.
PYTEST := PYTHONDONTWRITEBYTECODE= OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 \
	$(BIN)/python -m pytest -q -n auto --maxprocesses 4
INSTALL := $(BIN)/python -m pip install --quiet -c constraints.txt
RECIPE := pyproject.toml constraints.txt $(shell find course_tools/jupyter -type f)

.PHONY: help lab present doctor test test-slow test-thorough test-all test-hosted test-extras lint notebooks site slides pdf bench constraints

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  make %-13s %s\n", $$1, $$2 }' Makefile

lab: $(COURSE) ## Open JupyterLab on your own copy of the course, in my-course/
	$(BIN)/course init "$(COPY)"
	$(BIN)/jupyter lab $(AS_ROOT) "$(COPY)"

present: $(COURSE) ## Open the presenter's copy, in my-lectures/; LECTURE=04 opens that one
	$(BIN)/course present $(LECTURE)

doctor: $(COURSE) ## Check the installation
	$(BIN)/course doctor

test: $(DEV) ## Run the solved notebooks and the quick tests
	$(PYTEST) -m "not (slow or sweep or extra)" --dist loadfile

test-slow: $(DEV) ## Run the unsolved notebooks, the sweeps, and the tests that need browsers
	$(PYTEST) -m "slow and not extra" --dist loadfile notebooks
	$(PYTEST) -m "(slow or sweep) and not (extra or hosted or thorough)" --dist worksteal \
		course_lectures tests

test-thorough: $(DEV) ## Repeat the slow tests on every lecture, browser and route
	$(PYTEST) -m "thorough and not extra" --dist worksteal course_lectures tests

test-all: test test-slow test-thorough ## Run all three

test-hosted: $(DEV) ## Test on Colab's packages and on a JupyterHub (needs root and npm)
	$(PYTEST) --dist loadfile tests/hosted

test-extras: $(DEV) ## Test the lectures that need an extra package (install PyTorch first)
	$(PYTEST) -m extra --dist loadfile

lint: $(DEV) ## Check style, types and the order of imports
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

notebooks: $(COURSE) ## Regenerate the notebooks whose sources changed
	$(BIN)/course notebooks

site: $(DEV) ## Build the website
	$(BIN)/course site

slides: $(DEV) ## Build decks that need no kernel
	$(BIN)/course slides

pdf: $(DEV) ## Build slide PDFs and handouts
	$(BIN)/course pdf

bench: $(DEV) ## Time the library beside scikit-learn and PyTorch (installs PyTorch)
	$(INSTALL) -e ".[bench]"
	env -u OPENBLAS_CORETYPE -u OPENBLAS_L2_SIZE $(BIN)/python -m benchmarks

constraints: $(DEV) ## Move constraints.txt to the newest versions
	$(BIN)/uv pip compile pyproject.toml --extra dev --extra grading --universal --python-version 3.11 \
		--upgrade --quiet --no-header --no-annotate -o constraints.txt

.venv/pyvenv.cfg:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("The course needs Python 3.11 or later. Try: make PYTHON=python3.12 ...")'
	$(PYTHON) -m venv .venv

.venv/.course: $(RECIPE) | .venv/pyvenv.cfg
	@echo "Installing the course into .venv, which takes a minute or two."
	$(INSTALL) -e .
	@touch $@

.venv/.dev: $(RECIPE) | .venv/pyvenv.cfg
	@echo "Installing the course and its tools into .venv, which takes a minute or two."
	$(INSTALL) -e ".[dev]"
	@touch $@ .venv/.course

# A venv that failed half-way (Debian without python3-venv) must not count as made.
.DELETE_ON_ERROR:
