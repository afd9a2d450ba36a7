# Colab opens only what is in a repository, so the site's downloads get a branch of their own.
name: Notebooks for Colab

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: write

concurrency:
  group: colab
  cancel-in-progress: false

jobs:
  branch:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: python -m pip install -c constraints.txt -e ".[publish]" ghp-import==2.1.0
      - run: course site
      - run: |
          git config user.name "github-actions[bot]"
          git config user.email "41898282+github-actions[bot]@users.noreply.github.com"
          ghp-import --no-history --push --branch colab-notebooks build/site/downloads
