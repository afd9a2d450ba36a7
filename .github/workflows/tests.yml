name: Tests

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  everything:
    name: Lint, notebooks, browser, installs and PyTorch (Debian)
    runs-on: ubuntu-latest
    container:
      image: python:3.11-trixie
      options: --privileged # bubblewrap, which grading uses, needs its own namespaces
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # the tests of upgrades start from earlier releases
      - run: bash .ci/run test-thorough

  hosted:
    name: Colab's packages and JupyterHub (Debian)
    runs-on: ubuntu-latest
    container: python:3.13-trixie
    timeout-minutes: 45
    env:
      PYTEST_ADDOPTS: --no-skips
    steps:
      - uses: actions/checkout@v5
      - run: apt-get update && apt-get install -y --no-install-recommends chromium nodejs npm
      - run: make test-hosted

  make:
    name: make test (${{ matrix.os }})
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: make test

  conda:
    name: environment.yml (Windows)
    runs-on: windows-latest
    timeout-minutes: 45
    defaults:
      run:
        shell: bash -el {0}
    env:
      OMP_NUM_THREADS: "1"
    steps:
      - uses: actions/checkout@v5
      - uses: mamba-org/setup-micromamba@v2
        with:
          environment-file: environment.yml
      - run: course doctor
      - run: python -m pytest -q -m "not slow and not extra" -n auto --dist loadfile

  newest:
    name: Newest Python and dependencies
    if: github.event_name == 'schedule' || github.event_name == 'workflow_dispatch'
    runs-on: ubuntu-latest
    timeout-minutes: 90
    env:
      OMP_NUM_THREADS: "1"
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.x"
          check-latest: true
      - run: python -m pip install -e ".[dev]"
      - run: python -m pytest -q -m "not slow and not extra" -n auto --dist loadfile
      - run: python -m pytest -q -m "not extra" -n 2 tests/browser
