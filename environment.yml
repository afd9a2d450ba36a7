# In the checkout: conda env create -f environment.yml && conda activate descent
name: descent
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - numpy>=2.2
  - scipy>=1.15
  - matplotlib-base>=3.10
  - pandas>=2.2.3
  - jupyterlab>=4.6
  - ipywidgets>=8.1.8
  - pip
  - pip:
      # The course, its slide extension, and the rest of what pyproject.toml lists. That includes
      # scikit-learn, since conda can pair 1.9.0 with a NumPy on which it warns.
      - -e .[dev]
